#include "runtime/base/lock.h"

#include "runtime/base/check.h"
#include "runtime/base/fork_page.h"

#include <linux/futex.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum {
  FREE,
  HELD,
  AWAITED
};

enum {
  MOST_SPINS = 100000 /* some 30 us: less than it takes to sleep and be woken */
};

/* A seccomp filter may forbid the holder to wake us. */
static const struct timespec longest_sleep = {.tv_nsec = 20000000};
static const struct timespec short_sleep = {.tv_nsec = 50000};

static _Thread_local unsigned depth, lent_depth;
static _Thread_local bool *waits;

static void show_waiting(bool waiting) {
  if (waits)
    __atomic_store_n(waits, waiting, __ATOMIC_RELEASE);
}

static void acquire(unsigned *lock) {
  for (unsigned spins = 0; spins < MOST_SPINS; spins++)
    if (__atomic_load_n(lock, __ATOMIC_RELAXED) == FREE &&
        __atomic_compare_exchange_n(lock, &(unsigned){FREE}, HELD, false, __ATOMIC_ACQUIRE,
                                    __ATOMIC_RELAXED))
      return;
  while (__atomic_exchange_n(lock, AWAITED, __ATOMIC_ACQUIRE) != FREE)
    syscall(SYS_futex, lock, FUTEX_WAIT_PRIVATE, AWAITED, &longest_sleep);
}

/* True if it woke a thread. */
static bool release(unsigned *lock) {
  return __atomic_exchange_n(lock, FREE, __ATOMIC_RELEASE) == AWAITED &&
         syscall(SYS_futex, lock, FUTEX_WAKE_PRIVATE, 1) > 0;
}

static void nap_while_lent(void) {
  syscall(SYS_futex, &pi_fork_page.is_lent, FUTEX_WAIT_PRIVATE, true, &short_sleep);
}

void pi_lock(struct pi_guard *guard) {
  pi_guard_begin(guard);
  if (depth++)
    return;
  show_waiting(true);
  acquire(&pi_fork_page.lock);
  show_waiting(false);
}

void pi_unlock(struct pi_guard *guard) {
  PI_CHECK(depth);
  if (--depth == 0)
    release(&pi_fork_page.lock);
  pi_guard_end(guard);
}

bool pi_holds_lock(void) {
  return depth != 0;
}

void pi_lock_lend(void) {
  PI_CHECK(depth && !lent_depth);
  lent_depth = depth;
  depth = 0;
  __atomic_store_n(&pi_fork_page.is_lent, true, __ATOMIC_RELAXED);
  if (release(&pi_fork_page.lock)) /* or it would have the lock back before that thread runs */
    nap_while_lent();
}

bool pi_lock_take_back(void) {
  if (!lent_depth)
    return false;
  PI_CHECK(!depth);
  acquire(&pi_fork_page.lock);
  depth = lent_depth;
  lent_depth = 0;
  __atomic_store_n(&pi_fork_page.is_lent, false, __ATOMIC_RELAXED);
  return true;
}

/* The lender takes the lock back many times before it is done, so it wakes nobody. */
void pi_lock_await_lender(void) {
  PI_CHECK(depth && !lent_depth);
  while (__atomic_load_n(&pi_fork_page.is_lent, __ATOMIC_RELAXED)) {
    show_waiting(true);
    release(&pi_fork_page.lock);
    nap_while_lent();
    acquire(&pi_fork_page.lock);
    show_waiting(false);
  }
}

void pi_show_lock_waits(bool *flag) {
  waits = flag;
}
