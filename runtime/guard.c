#include "runtime/guard.h"

#include "runtime/thread.h"

#include <errno.h>
#include <pthread.h>
#include <time.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static _Thread_local unsigned lock_depth;
/* While the lock is parked, the address of that thread's lock_depth. */
static unsigned *parked_by;

void pi_guard_begin(struct pi_guard *guard) {
  guard->error_number = errno;
  sigset_t all;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &guard->mask);
  sigpending(&guard->pending);
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &guard->cancel_state);
  pi_float_state_hold(&guard->floats);
}

/* A write of ours to a closed pipe or past the file size limit must not kill the program. */
static void drop_own_signals(const sigset_t *pending_before) {
  static const int raised_by_writes[] = {SIGPIPE, SIGXFSZ};
  sigset_t pending;
  sigpending(&pending);
  for (size_t i = 0; i < sizeof raised_by_writes / sizeof *raised_by_writes; i++) {
    int number = raised_by_writes[i];
    if (sigismember(&pending, number) && !sigismember(pending_before, number)) {
      sigset_t one;
      sigemptyset(&one);
      sigaddset(&one, number);
      sigtimedwait(&one, NULL, &(struct timespec){0});
    }
  }
}

void pi_guard_end(struct pi_guard *guard) {
  drop_own_signals(&guard->pending);
  pi_float_state_restore(&guard->floats);
  errno = guard->error_number;
  pthread_setcancelstate(guard->cancel_state, NULL);
  pthread_sigmask(SIG_SETMASK, &guard->mask, NULL);
}

static bool take_parked_lock(unsigned *from) {
  return from && __atomic_compare_exchange_n(&parked_by, &from, NULL, false, __ATOMIC_ACQUIRE,
                                             __ATOMIC_RELAXED);
}

static void acquire(void) {
  if (take_parked_lock(&lock_depth))
    return;
  for (;;) {
    unsigned *parked_before = __atomic_load_n(&parked_by, __ATOMIC_RELAXED);
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    until.tv_sec++;
    if (pthread_mutex_timedlock(&lock, &until) == 0 || take_parked_lock(parked_before))
      return;
  }
}

void pi_lock(struct pi_guard *guard) {
  pi_guard_begin(guard);
  if (lock_depth++)
    return;
  struct pi_thread *thread = pi_self;
  __atomic_store_n(&thread->waits_for_lock, true, __ATOMIC_RELEASE);
  acquire();
  __atomic_store_n(&thread->waits_for_lock, false, __ATOMIC_RELAXED);
}

void pi_unlock(struct pi_guard *guard) {
  if (--lock_depth == 0)
    pthread_mutex_unlock(&lock);
  pi_guard_end(guard);
}

void pi_park_lock(struct pi_guard *guard) {
  if (--lock_depth == 0)
    __atomic_store_n(&parked_by, &lock_depth, __ATOMIC_RELEASE);
  pi_guard_end(guard);
}

void pi_lock_after_fork(void) {
  if (lock_depth || parked_by == &lock_depth)
    return;
  lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
  parked_by = NULL;
}
