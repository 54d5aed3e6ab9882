#include "runtime/record/hold.h"

#include "runtime/base/lock.h"
#include "runtime/base/monotonic.h"

#include <errno.h>
#include <limits.h>
#include <linux/futex.h>
#include <linux/membarrier.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum {
  NAP_NS = 20000,
  SPIN_NS = 60000, /* as long as it takes to sleep and be woken */
  FEW_NAPS = 100,
  MOST_NAPS = 4000, /* for all threads that were asked together; about 0.3 s */
};

static bool has_membarrier;
static unsigned naps_left;

void pi_holds_start(void) {
  has_membarrier = syscall(SYS_membarrier, MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED, 0, 0) == 0;
}

static void nap(void) {
  nanosleep(&(struct timespec){.tv_nsec = NAP_NS}, NULL);
}

/* True if it had not been asked. */
static bool ask(struct pi_thread *thread) {
  PI_CHECK(pi_holds_lock());
  return !thread->ended && thread != pi_self &&
         !(__atomic_fetch_or(&thread->hold, PI_HELD_BY_WRITER, __ATOMIC_SEQ_CST) &
           PI_HELD_BY_WRITER);
}

/* A probe stores `busy` and then loads `hold`, with no fence between them. This is that fence. */
static void make_known(void) {
  if (!has_membarrier || syscall(SYS_membarrier, MEMBARRIER_CMD_PRIVATE_EXPEDITED, 0, 0) != 0)
    nap();
  naps_left = MOST_NAPS;
}

void pi_hold_threads(void) {
  bool asked = false;
  for (struct pi_thread *thread = pi_threads; thread; thread = thread->next)
    asked |= ask(thread);
  if (asked)
    make_known();
}

static uintptr_t inside_probe(const struct pi_thread *thread) {
  uintptr_t busy = __atomic_load_n(&thread->busy, __ATOMIC_ACQUIRE);
  return __atomic_load_n(&thread->waits_for_lock, __ATOMIC_ACQUIRE) ? 0 : busy;
}

/* One step of a wait, which spins at first and then uses up naps. `spin_until` starts at 0. */
static void wait_a_little(uint64_t *spin_until, unsigned *naps) {
  uint64_t now = pi_monotonic_ns();
  *spin_until = *spin_until ? *spin_until : now + SPIN_NS;
  if (now > *spin_until) {
    nap();
    --*naps;
  }
}

/* Returns as inside_probe. `flag` may be null. */
static uintptr_t await_gap(const struct pi_thread *thread, unsigned *naps, const bool *flag) {
  uintptr_t busy;
  for (uint64_t spin_until = 0; (busy = inside_probe(thread)) && *naps;) {
    if (flag && __atomic_load_n(flag, __ATOMIC_RELAXED))
      break;
    wait_a_little(&spin_until, naps);
  }
  return busy;
}

void pi_outwait_probe(const struct pi_thread *thread, const bool *flag) {
  await_gap(thread, &(unsigned){FEW_NAPS}, flag);
}

bool pi_outwait_saving(const struct pi_thread *thread, const struct pi_saving *saving) {
  if (thread == pi_self)
    return true;
  make_known();
  for (uint64_t spin_until = 0; __atomic_load_n(&thread->saving_in_use, __ATOMIC_ACQUIRE) == saving;
       wait_a_little(&spin_until, &naps_left))
    if (!naps_left)
      return false;
  return true;
}

uintptr_t pi_hold_thread(struct pi_thread *thread) {
  if (thread->ended || thread == pi_self)
    return 0;
  if (ask(thread))
    make_known();
  return await_gap(thread, &naps_left, NULL);
}

bool pi_thread_moved(const struct pi_thread *thread, uintptr_t stuck_at) {
  __atomic_thread_fence(__ATOMIC_ACQUIRE);
  return stuck_at && inside_probe(thread) != stuck_at;
}

void pi_release_thread(struct pi_thread *thread) {
  if (__atomic_fetch_and(&thread->hold, ~(unsigned)PI_HELD_BY_WRITER, __ATOMIC_RELEASE) &
      PI_HELD_BY_WRITER)
    syscall(SYS_futex, &thread->hold, FUTEX_WAKE_PRIVATE, INT_MAX);
}

void pi_release_threads(void) {
  for (struct pi_thread *thread = pi_threads; thread; thread = thread->next)
    pi_release_thread(thread);
}

void pi_wait_while_held(struct pi_thread *thread) {
  int error_number = errno;
  uint64_t spin_until = pi_monotonic_ns() + SPIN_NS;
  for (unsigned hold;
       (hold = __atomic_load_n(&thread->hold, __ATOMIC_ACQUIRE)) & PI_HELD_BY_WRITER &&
       !pi_is_unmeasured_child();)
    if (pi_monotonic_ns() > spin_until)
      syscall(SYS_futex, &thread->hold, FUTEX_WAIT_PRIVATE, hold, NULL);
  errno = error_number;
}
