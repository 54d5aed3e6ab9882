/* Blocking all of a thread's signals for a while. */
#ifndef PAPIINSTR_RUNTIME_BASE_SIGNAL_BLOCK_H
#define PAPIINSTR_RUNTIME_BASE_SIGNAL_BLOCK_H

#include <signal.h>
#include <stdbool.h>

struct pi_signal_block {
  bool took_effect; /* a seccomp filter may forbid it */
  sigset_t mask;
};

/* They nest, and keep errno. */
void pi_signals_block(struct pi_signal_block *block);
void pi_signals_unblock(const struct pi_signal_block *block);

/* Before a seccomp filter comes to bind all threads, and after the runtime has begun to obey it:
 * waits for blocks under way, which could not be ended afterwards. Most of the runtime's system
 * calls are made inside one, so this also lets those that the filter has not judged go through. */
void pi_signal_blocks_outwait(bool may_sleep);
/* In a child that was forked inside one block. */
void pi_signal_blocks_after_fork(void);

#endif
