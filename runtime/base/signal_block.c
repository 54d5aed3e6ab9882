#include "runtime/base/signal_block.h"

#include "runtime/base/kernel.h"

#include <errno.h>
#include <stdint.h>
#include <sys/syscall.h>
#include <time.h>

enum {
  NAP_NS = 100000,
  MOST_NAPS = 50000, /* in case a handler has jumped out of one */
};

static unsigned open_blocks;

/* Both ends make the same call, so a filter that allows one allows the other. */
void pi_signals_block(struct pi_signal_block *block) {
  int error_number = errno;
  sigset_t all;
  sigfillset(&all);
  __atomic_fetch_add(&open_blocks, 1, __ATOMIC_SEQ_CST);
  block->took_effect = pthread_sigmask(SIG_SETMASK, &all, &block->mask) == 0;
  errno = error_number;
}

void pi_signals_unblock(const struct pi_signal_block *block) {
  int error_number = errno;
  sigset_t all;
  /* What refuses this is a filter that still waits for us. */
  if (block->took_effect && pthread_sigmask(SIG_SETMASK, &block->mask, &all) != 0)
    pi_kernel(PI_SYSTEM_CALL(SYS_rt_sigprocmask, SIG_SETMASK, (long)&block->mask, (long)&all,
                             PI_SIGNAL_SET_SIZE));
  __atomic_fetch_sub(&open_blocks, 1, __ATOMIC_RELEASE);
  errno = error_number;
}

void pi_signal_blocks_outwait(bool may_sleep) {
  uint64_t naps = may_sleep ? MOST_NAPS : (uint64_t)MOST_NAPS * NAP_NS;
  while (__atomic_load_n(&open_blocks, __ATOMIC_SEQ_CST) && naps--)
    if (may_sleep)
      pi_kernel(PI_SYSTEM_CALL(SYS_clock_nanosleep, CLOCK_REALTIME, 0,
                               (long)&(struct timespec){.tv_nsec = NAP_NS}));
}

void pi_signal_blocks_after_fork(void) {
  open_blocks = 1;
}
