#include "runtime/base/timer_ban.h"

#include <errno.h>
#include <sys/prctl.h>

static bool have_begun;

void pi_timer_bans_begin(void) {
  __atomic_store_n(&have_begun, true, __ATOMIC_RELAXED);
}

bool pi_timer_bans_have_begun(void) {
  return __atomic_load_n(&have_begun, __ATOMIC_RELAXED);
}

bool pi_timer_is_banned(void) {
  if (!pi_timer_bans_have_begun())
    return false;
  int error_number = errno, mode = PR_TSC_SIGSEGV;
  prctl(PR_GET_TSC, &mode, 0L, 0L, 0L);
  errno = error_number;
  return mode == PR_TSC_SIGSEGV;
}

bool pi_timer_ban_lift(void) {
  return pi_timer_is_banned() && prctl(PR_SET_TSC, (long)PR_TSC_ENABLE, 0L, 0L, 0L) == 0;
}

void pi_timer_ban_restore(void) {
  prctl(PR_SET_TSC, (long)PR_TSC_SIGSEGV, 0L, 0L, 0L);
}
