/* Keeps the runtime's slow work invisible to the program. */
#ifndef PAPIINSTR_RUNTIME_BASE_GUARD_H
#define PAPIINSTR_RUNTIME_BASE_GUARD_H

#include "runtime/base/machine.h"
#include "runtime/base/signal_block.h"

struct pi_guard {
  int error_number, cancel_state;
  bool lifted_timer_ban;
  struct pi_float_state floats;
  struct pi_signal_block block;
  sigset_t pending;
};

/* Between these, signals and cancellation wait, and errno and the floating-point state are saved.
 * They nest, and cost four system calls. */
void pi_guard_begin(struct pi_guard *guard);
void pi_guard_end(struct pi_guard *guard);
bool pi_is_guarded(void);

#endif
