/* State that no child inherits. The kernel gives a child zeros here, however it was made, so even
 * one that runs no fork handlers can tell that it is a child without a system call. */
#ifndef PAPIINSTR_RUNTIME_BASE_FORK_PAGE_H
#define PAPIINSTR_RUNTIME_BASE_FORK_PAGE_H

#include "runtime/base/machine.h"

#include <stdbool.h>

enum {
  PI_OWN_PROCESS = 1,
#if defined(__x86_64__)
  PI_LARGEST_PAGE = 4 << 10,
#else
  PI_LARGEST_PAGE = 64 << 10,
#endif
};

struct pi_fork_page {
  _Alignas(PI_LARGEST_PAGE) unsigned mark; /* PI_OWN_PROCESS once the runtime has started here */
  _Alignas(64) unsigned lock;              /* 0 is free */
  unsigned is_lent;                        /* the lock is; see lock.h */
  uint64_t clamps[8]; /* the checked build's; here no fork makes counting one a page fault */
};

PI_SHARED struct pi_fork_page pi_fork_page;

/* At start, and in a child that is to be measured. */
void pi_fork_page_mark(void);
/* In a fork handler, for kernels before 4.14 and for emulators, which do not do it. */
void pi_fork_page_wipe(void);

/* True in a child with memory of its own in which the runtime has not started again. */
PI_INLINE bool pi_is_unmeasured_child(void) {
  return !pi_fork_page.mark;
}

#endif
