#include "runtime/base/guard.h"

#include "runtime/base/timer_ban.h"

#include <errno.h>
#include <pthread.h>
#include <time.h>

static _Thread_local unsigned depth;

bool pi_is_guarded(void) {
  return depth != 0;
}

void pi_guard_begin(struct pi_guard *guard) {
  guard->error_number = errno;
  pi_signals_block(&guard->block);
  depth++;
  if (sigpending(&guard->pending) != 0)
    sigfillset(&guard->pending);
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &guard->cancel_state);
  pi_float_state_hold(&guard->floats);
  guard->lifted_timer_ban = pi_timer_ban_lift();
}

/* A write of ours to a closed pipe or past the file size limit must not kill the program. */
static void drop_own_signals(const sigset_t *pending_before) {
  static const int raised_by_writes[] = {SIGPIPE, SIGXFSZ};
  sigset_t pending;
  if (sigpending(&pending) != 0)
    return;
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
  if (guard->lifted_timer_ban)
    pi_timer_ban_restore();
  drop_own_signals(&guard->pending);
  pi_float_state_restore(&guard->floats);
  errno = guard->error_number;
  depth--;
  pthread_setcancelstate(guard->cancel_state, NULL);
  pi_signals_unblock(&guard->block);
}
