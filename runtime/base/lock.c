#include "runtime/base/lock.h"

#include "runtime/base/check.h"
#include "runtime/base/fork_page.h"

static _Thread_local unsigned depth;
static _Thread_local bool *waits;

static void show_waiting(bool waiting) {
  if (waits)
    __atomic_store_n(waits, waiting, __ATOMIC_RELEASE);
}

void pi_lock(struct pi_guard *guard) {
  pi_guard_begin(guard);
  if (depth++)
    return;
  show_waiting(true);
  pthread_mutex_lock(&pi_fork_page.lock);
  show_waiting(false);
}

void pi_unlock(struct pi_guard *guard) {
  PI_CHECK(depth);
  if (--depth == 0)
    pthread_mutex_unlock(&pi_fork_page.lock);
  pi_guard_end(guard);
}

bool pi_holds_lock(void) {
  return depth != 0;
}

void pi_show_lock_waits(bool *flag) {
  waits = flag;
}
