#include "runtime/process/notices.h"

#include "runtime/base/identity.h"
#include "runtime/base/lock.h"
#include "runtime/base/message.h"
#include "common/abi.h"
#include "runtime/output/results.h"
#include "runtime/process/signals.h"
#include "runtime/record/fibers.h"
#include "runtime/record/unwind.h"

#include <stdio.h>
#include <sys/syscall.h>

static PI_COLD void before_raw_exit(uintptr_t status) {
  char ended[sizeof "_exit 255"];
  snprintf(ended, sizeof ended, "_exit %u", (unsigned)(status & 0xff));
  pi_write_results(PI_EXITING, ended);
}

static bool before_exec(void) {
  if (!pi_process_is_ours())
    return false;
  struct pi_guard guard;
  pi_lock(&guard);
  pi_write_results(PI_HANDING_OVER, "exec");
  __atomic_fetch_add(&pi_process.handing_over, 1, __ATOMIC_RELEASE);
  pi_unlock(&guard);
  return true;
}

static void after_failed_exec(void) {
  struct pi_guard guard;
  pi_lock(&guard);
  __atomic_fetch_sub(&pi_process.handing_over, 1, __ATOMIC_RELEASE);
  pi_unlock(&guard);
}

static bool makes_child(uintptr_t system_call) {
#ifdef SYS_fork
  if (system_call == SYS_fork)
    return true;
#endif
  return system_call == SYS_clone || system_call == SYS_clone3;
}

/* Such a child may find any lock held, so it cannot start afresh; it stays without a state. */
static uintptr_t before_clone(void) {
  return pi_process_is_ours() ? (uintptr_t)pi_thread_set_aside() : 0;
}

static void after_clone(uintptr_t mark) {
  if (!mark || !pi_process_is_ours())
    return;
  pi_self = (struct pi_thread *)mark;
  static bool said;
  if (pi_first_time(&said))
    pi_warn("a child made by clone or _Fork has no results of its own before it calls exec");
}

uintptr_t pi_notice(uint64_t notice, uintptr_t argument) {
  switch ((enum pi_notice)notice) {
  case PI_BEFORE_SETJMP:
    return pi_mark_jump_target();
  case PI_AFTER_SETJMP:
    pi_return_to(argument);
    break;
  case PI_BEFORE_SWITCH:
    return pi_suspend_fiber(argument);
  case PI_AFTER_SWITCH:
    pi_resume_fiber(argument);
    break;
  case PI_BEFORE_SIGACTION:
    pi_signal_step_aside((int)argument);
    break;
  case PI_AFTER_SIGACTION:
    pi_signal_watch((int)argument);
    break;
  case PI_BEFORE_EXIT:
    before_raw_exit(argument);
    break;
  case PI_BEFORE_EXEC:
    return before_exec();
  case PI_AFTER_EXEC:
    if (argument)
      after_failed_exec();
    break;
  case PI_BEFORE_DAEMON:
    pi_write_results(PI_HANDING_OVER, "daemon");
    break;
  case PI_BEFORE_ABORT:
    /* A handler that prebuilt code set would hide the end from us. */
    if (!pi_signal_is_watched(SIGABRT))
      pi_write_results(PI_KILLED, "signal SIGABRT");
    break;
  case PI_BEFORE_CLONE:
    return before_clone();
  case PI_BEFORE_SYSCALL:
    if (argument == SYS_exit_group)
      pi_write_results(PI_EXITING, "exit_group");
    return makes_child(argument) ? before_clone() : 0;
  case PI_AFTER_CLONE:
    after_clone(argument);
    break;
  case PI_BEFORE_FORTRAN:
    return pi_watched_signals();
  case PI_AFTER_FORTRAN:
    pi_precede_fatal_handlers(argument);
    break;
  }
  return 0;
}
