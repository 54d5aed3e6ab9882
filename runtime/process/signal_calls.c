#include "runtime/process/signal_calls.h"

#include "runtime/base/foreign_threads.h"
#include "runtime/base/signal_stack.h"
#include "runtime/process/actions.h"
#include "runtime/process/replacement.h"

#include <errno.h>
#include <sys/syscall.h>

/* The signals for which siginterrupt has asked that system calls are not restarted. */
static sigset_t interrupting;

PI_REPLACEMENT int pi_program_sigaction(int number, const struct sigaction *action,
                                        struct sigaction *old) {
  return pi_action_exchange(number, action, old);
}

static sighandler_t set_handler(int number, sighandler_t handler, unsigned flags, bool in_mask) {
  struct sigaction action = {.sa_handler = handler, .sa_flags = (int)flags}, old;
  if (handler == SIG_ERR) {
    errno = EINVAL;
    return SIG_ERR;
  }
  if ((in_mask && sigaddset(&action.sa_mask, number) != 0) ||
      pi_action_exchange(number, &action, &old) != 0)
    return SIG_ERR;
  return old.sa_handler;
}

PI_REPLACEMENT sighandler_t pi_program_signal(int number, sighandler_t handler) {
  return set_handler(number, handler, sigismember(&interrupting, number) ? 0 : SA_RESTART, true);
}

PI_SAME_AS(pi_program_signal) sighandler_t pi_program_bsd_signal(int, sighandler_t);
PI_SAME_AS(pi_program_signal) sighandler_t pi_program_ssignal(int, sighandler_t);

PI_REPLACEMENT sighandler_t pi_program_sysv_signal(int number, sighandler_t handler) {
  return set_handler(number, handler, SA_RESETHAND | SA_NODEFER | SA_INTERRUPT, false);
}

PI_SAME_AS(pi_program_sysv_signal) sighandler_t pi_program___sysv_signal(int, sighandler_t);

PI_REPLACEMENT sighandler_t pi_program_sigset(int number, sighandler_t handler) {
  sigset_t one, blocked;
  struct sigaction action = {.sa_handler = handler}, old;
  bool holds = handler == SIG_HOLD;
  sigemptyset(&one);
  if (sigaddset(&one, number) != 0 ||
      pi_action_exchange(number, holds ? NULL : &action, &old) != 0 ||
      pi_kernel(PI_SYSTEM_CALL(SYS_rt_sigprocmask, holds ? SIG_BLOCK : SIG_UNBLOCK, (long)&one,
                               (long)&blocked, PI_SIGNAL_SET_SIZE)) != 0)
    return SIG_ERR;
  return sigismember(&blocked, number) ? SIG_HOLD : old.sa_handler;
}

PI_REPLACEMENT int pi_program_siginterrupt(int number, int interrupts) {
  struct sigaction action;
  if (pi_action_exchange(number, NULL, &action) != 0)
    return -1;
  (interrupts ? sigaddset : sigdelset)(&interrupting, number);
  action.sa_flags = interrupts ? action.sa_flags & ~SA_RESTART : action.sa_flags | SA_RESTART;
  return pi_action_exchange(number, &action, NULL);
}

PI_REPLACEMENT int pi_program_sigaltstack(const stack_t *stack, stack_t *old) {
  if (pi_kernel(PI_SYSTEM_CALL(SYS_sigaltstack, (long)stack, (long)old)) != 0)
    return -1;
  if (pi_thread_is_foreign())
    return 0;
  if (old && pi_signal_stack_is_ours(old))
    *old = (stack_t){.ss_flags = SS_DISABLE};
  int error_number = errno;
  if (stack)
    pi_signal_stack_reinstall();
  errno = error_number;
  return 0;
}

/* The C library refuses the signals that it keeps for itself, and we never watch those. */
long pi_raw_sigaction(const struct pi_system_call *call) {
  int number = (int)call->arguments[0];
  const struct pi_kernel_action *given = (const void *)call->arguments[1];
  struct pi_kernel_action *found = (void *)call->arguments[2];
  if (call->arguments[3] != PI_SIGNAL_SET_SIZE || (number > SIGSYS && number < SIGRTMIN))
    return pi_kernel(call);
  struct sigaction action = given ? pi_action_from_kernel(given) : (struct sigaction){0}, old;
  if (pi_action_exchange(number, given ? &action : NULL, &old) != 0)
    return -1;
  if (found)
    *found = pi_action_to_kernel(&old);
  return 0;
}
