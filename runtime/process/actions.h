/* The program's signal actions, and what the kernel is given in their place.
 *
 * Where the runtime has to see a signal first, the kernel gets one of the entries of
 * signal_frame.h. Each entry stands for one action of the program's, for good. So the kernel alone
 * knows what is installed, one system call sets or reads it, and there is no state for threads,
 * handlers or a vfork child to race on. */
#ifndef PAPIINSTR_RUNTIME_PROCESS_ACTIONS_H
#define PAPIINSTR_RUNTIME_PROCESS_ACTIONS_H

#include <signal.h>
#include <stdbool.h>
#include <stdint.h>

struct pi_action {
  sighandler_t handler; /* may be SIG_DFL */
  unsigned flags;       /* only those that the kernel is told otherwise */
  uint64_t mask;        /* likewise */
};

/* As rt_sigaction takes and gives it. */
struct pi_kernel_action {
  sighandler_t handler;
  unsigned long flags;
  void (*restorer)(void);
  uint64_t mask;
};

struct pi_kernel_action pi_action_to_kernel(const struct sigaction *action);
struct sigaction pi_action_from_kernel(const struct pi_kernel_action *raw);

enum pi_watch {
  PI_WATCH_NOTHING,
  PI_WATCH_HANDLERS, /* those that could end the process unseen, land on our stack or lose counts */
  PI_WATCH_DEATHS,   /* and default actions that kill */
};

/* Applies to the actions that are installed now, and to all later ones. */
void pi_actions_watch(enum pi_watch watch);
enum pi_watch pi_actions_watched(void);

/* sigaction as the program knows it. */
int pi_action_exchange(int number, const struct sigaction *action, struct sigaction *old);

/* The program's, or SIG_ERR. */
sighandler_t pi_action_handler(int number);
const struct pi_action *pi_action_of_entry(unsigned entry);
/* The kernel has put the default in the place of an action with SA_RESETHAND. */
void pi_action_was_reset(int number, const struct pi_action *action);
/* From now on the signal kills with no word to us. */
void pi_action_step_aside(int number);

/* Signals that an instruction raises. They alone can kill process 1. */
bool pi_is_fault(int number);

#endif
