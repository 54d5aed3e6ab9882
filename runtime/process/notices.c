#include "runtime/process/notices.h"

#include "common/abi.h"
#include "runtime/record/claim.h"
#include "runtime/record/fibers.h"
#include "runtime/record/instant.h"
#include "runtime/record/starters.h"
#include "runtime/record/unwind.h"

uintptr_t pi_notice(uint64_t notice, uintptr_t argument) {
  switch ((enum pi_notice)notice) {
  case PI_BEFORE_SETJMP:
    pi_abandon_interrupted_probe(PI_STACK_HERE());
    return pi_mark_jump_target();
  case PI_AFTER_SETJMP:
    pi_return_to(argument);
    break;
  case PI_BEFORE_SWITCH:
    pi_abandon_interrupted_probe(PI_STACK_HERE());
    return pi_suspend_fiber(argument);
  case PI_AFTER_SWITCH:
    pi_resume_fiber(argument);
    break;
  case PI_FIND_STARTER:
    return pi_find_starter();
  case PI_BORROW_STARTER:
    pi_borrow_starter((struct pi_borrowing *)argument);
    break;
  case PI_RETURN_STARTER:
    pi_return_starter((const struct pi_borrowing *)argument);
    break;
  case PI_NO_WAIT:
    pi_count_instant_call((struct pi_slot *)argument);
    break;
  }
  return 0;
}
