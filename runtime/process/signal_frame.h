/* The entries through which the kernel calls the runtime for a signal, and the frame that it has
 * pushed by then. */
#ifndef PAPIINSTR_RUNTIME_PROCESS_SIGNAL_FRAME_H
#define PAPIINSTR_RUNTIME_PROCESS_SIGNAL_FRAME_H

#include "runtime/base/machine.h"

#include <signal.h>
#include <stdbool.h>

enum {
  PI_SIGNAL_ENTRIES = 256
};

struct pi_delivery {
  int number;
  siginfo_t *info;
  ucontext_t *context;
  uintptr_t entry; /* which one was called */
  char *stack;     /* the stack pointer at that moment */
};

/* The handler takes the first four fields of the delivery. It is jumped to, so it finds itself
 * called by the kernel. */
struct pi_onward {
  void (*handler)(void); /* null to return from the signal */
  intptr_t moved_by;     /* as pi_signal_frame_move gave it, or 0 */
};

/* What every entry calls first. Set it before any is installed. */
PI_SHARED struct pi_onward (*pi_signal_receiver)(const struct pi_delivery *delivery);

sighandler_t pi_signal_entry(unsigned index);
/* PI_SIGNAL_ENTRIES if `handler` is no entry. */
unsigned pi_signal_entry_index(sighandler_t handler);

/* A handler that chains to an entry calls it from a frame of its own. */
bool pi_signal_frame_is_the_kernels(const struct pi_delivery *delivery);
/* Whether the kernel switched to the thread's alternate stack for this very signal. */
bool pi_signal_frame_is_switched(const struct pi_delivery *delivery);
/* Where the interrupted code had its stack. */
uintptr_t pi_signal_frame_origin(const struct pi_delivery *delivery);
/* For such a frame: whether it would have fitted on the stack that was interrupted. */
bool pi_signal_frame_fits(const struct pi_delivery *delivery);
/* Copies it to where the kernel would have pushed it there, and returns the distance. */
intptr_t pi_signal_frame_move(const struct pi_delivery *delivery);

#endif
