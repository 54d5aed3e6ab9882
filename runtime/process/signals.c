#include "runtime/process/signals.h"

#include "runtime/base/foreign_threads.h"
#include "runtime/base/signal_stack.h"
#include "runtime/process/actions.h"
#include "runtime/process/additions.h"
#include "runtime/process/endings.h"
#include "runtime/process/needs.h"
#include "runtime/process/signal_frame.h"
#include "runtime/record/claim.h"

#include <errno.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

static void write_results(int number) {
  char ended[PI_ENDING_SIZE];
  if (number >= SIGRTMIN)
    pi_name_ending(ended, "signal SIGRTMIN+", (unsigned)(number - SIGRTMIN));
  else
    stpcpy(stpcpy(ended, "signal SIG"), sigabbrev_np(number));
  pi_end(PI_KILLED, ended);
}

/* Process 1 is deaf to the signal that is sent here. Its fault comes again when we return, except
 * for a breakpoint, which on x86-64 lies behind it by then. */
static void die(int number, siginfo_t *info) {
  pi_action_step_aside(number);
  /* With the original details, so that a core dump shows the faulting address. */
  if (syscall(SYS_rt_tgsigqueueinfo, getpid(), gettid(), number, info) != 0)
    syscall(SYS_tgkill, getpid(), gettid(), number);
  sigset_t only;
  sigemptyset(&only);
  sigaddset(&only, number);
  pthread_sigmask(SIG_UNBLOCK, &only, NULL);
#if defined(__x86_64__)
  if (number == SIGTRAP)
    __asm__ volatile("int3");
#endif
}

static void take_default_action(const struct pi_delivery *delivery) {
  int number = delivery->number;
  siginfo_t *info = delivery->info;
  if (getpid() == 1 && !(pi_is_fault(number) && info->si_code > 0))
    return;
  if (!pi_can_write_results()) {
    die(number, info);
    return;
  }
  /* The lock is kept to the end, so that no other thread can finish an exit in the meantime. */
  struct pi_own_work work;
  pi_own_work_begin(&work);
  if (pi_signal_frame_is_the_kernels(delivery))
    pi_note_unfinished_loop(delivery->context);
  write_results(number);
  die(number, info);
  pi_own_work_end(&work);
}

/* Once the program's handler returns, abort kills with no word to us. */
static void around_abort_handler(int number, siginfo_t *info, void *context, unsigned entry) {
  struct sigaction action = {.sa_handler = pi_action_of_entry(entry)->handler};
  action.sa_sigaction(number, info, context);
  write_results(number);
}

/* Go asks the kernel itself, finds our stack and relies on it: its own are too small for a signal.
 * So a handler that wants an alternate stack keeps ours unless it interrupts the thread's. */
static bool is_on_wrong_stack(const struct pi_delivery *delivery, const struct pi_action *action) {
  return pi_signal_frame_is_switched(delivery) &&
         (!(action->flags & SA_ONSTACK) ||
          (pi_signal_stack_is_ours(&delivery->context->uc_stack) &&
           pi_is_near_thread_stack(pi_signal_frame_origin(delivery))));
}

static struct pi_onward choose_way(const struct pi_delivery *delivery) {
  const struct pi_action *action = pi_action_of_entry((unsigned)delivery->entry);
  int number = delivery->number;
  bool moves = action->handler != SIG_DFL && is_on_wrong_stack(delivery, action);
  if (action->handler == SIG_DFL ||
      (moves && number == SIGSEGV && !pi_thread_is_foreign() && !pi_signal_frame_fits(delivery))) {
    take_default_action(delivery);
    return (struct pi_onward){0};
  }
  if (pi_signal_frame_is_the_kernels(delivery) && !pi_thread_is_foreign())
    pi_restart_addition(delivery->context);
  if (action->flags & SA_RESETHAND)
    pi_action_was_reset(number, action);
  return (struct pi_onward){number == SIGABRT ? (void (*)(void))around_abort_handler
                                              : (void (*)(void))action->handler,
                            moves ? pi_signal_frame_move(delivery) : 0};
}

static struct pi_onward receive(const struct pi_delivery *delivery) {
  if (pi_thread_is_foreign())
    return choose_way(delivery);
  int error_number = errno;
  struct pi_onward onward = choose_way(delivery);
  errno = error_number;
  return onward;
}

void pi_signals_start(void) {
  pi_signal_receiver = receive;
  pi_actions_watch(pi_needs_are_met(PI_TO_DIE, NULL) ? PI_WATCH_DEATHS : PI_WATCH_HANDLERS);
  /* This thread may overflow its stack before it reaches a probe. */
  pi_signal_stacks_start();
}
