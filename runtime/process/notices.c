/* Calls of the program's that the plugin tells us of. */
#include "runtime/process/process.h"

#include "common/abi.h"
#include "runtime/probes/frames.h"
#include "runtime/process/signals.h"

#include <stdio.h>

static PI_COLD void before_raw_exit(uintptr_t status) {
  char ended[sizeof "_exit 255"];
  snprintf(ended, sizeof ended, "_exit %u", (unsigned)(status & 0xff));
  pi_write_results(PI_EXITING, ended);
}

uintptr_t pi_notice(uint64_t notice, uintptr_t argument) {
  switch ((enum pi_notice)notice) {
  case PI_BEFORE_SETJMP:
    return pi_mark_jump_target();
  case PI_AFTER_SETJMP:
    pi_return_to(argument);
    break;
  case PI_BEFORE_SWITCH:
    return pi_suspend_fiber();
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
    pi_write_results(PI_HANDING_OVER, "exec");
    break;
  case PI_BEFORE_DAEMON:
    pi_write_results(PI_HANDING_OVER, "daemon");
    break;
  case PI_BEFORE_ABORT:
    /* Once the program's own handler returns, abort kills with no word to ours. */
    if (!pi_signal_is_watched(SIGABRT))
      pi_write_results(PI_KILLED, "signal SIGABRT");
    break;
  }
  return 0;
}
