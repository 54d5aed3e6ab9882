#include "runtime/process/endings.h"

#include "common/results/csv.h"
#include "runtime/base/foreign_threads.h"
#include "runtime/base/identity.h"
#include "runtime/base/libc.h"
#include "runtime/base/seccomp.h"
#include "runtime/base/signal_stack.h"
#include "runtime/process/actions.h"
#include "runtime/process/needs.h"
#include "runtime/record/thread.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>

/* As on_exit, whose name ISO C leaves to the program. glibc passes the status here too. */
int call_at_exit(void (*handler)(void *unused, int status), void *argument,
                 void *module) __asm__("__cxa_atexit");

const char *pi_name_ending(char *ended, const char *start, unsigned number) {
  *pi_format_number(stpcpy(ended, start), number) = '\0';
  return ended;
}

bool pi_can_write_results(void) {
  if (!pi_process_is_ours())
    return false;
  int error_number = errno;
  bool can = pi_needs_are_met(PI_TO_WRITE_RESULTS, NULL);
  errno = error_number;
  return can;
}

void pi_end(enum pi_occasion occasion, const char *ended) {
  if (!pi_sites.units && !pi_sites.newest)
    return; /* the runtime is only linked in, or its regions were not reached */
  if (pi_can_write_results())
    pi_write_results(occasion, ended);
  else if (pi_process.expects_results && pi_is_unmeasured_child() && !pi_thread_is_foreign())
    pi_thread_get(); /* which says so, if no probe has: inline counters never ask */
}

static void after_exit(void *unused, int status) {
  (void)unused;
  char ended[PI_ENDING_SIZE];
  pi_end(PI_EXITING, pi_name_ending(ended, "exit ", status & 0xff));
}

static void after_quick_exit(void) {
  pi_end(PI_EXITING, "quick_exit");
}

/* Other destructors may come after this one, and may be instrumented. All of them run from one exit
 * handler, so a handler that is registered now runs after the last. A C library that dlmopen has
 * loaded runs none. */
__attribute__((destructor)) static void before_exit(void) {
  if (pi_process.id && (pi_libc_is_a_copy() || call_at_exit(after_exit, NULL, NULL) != 0))
    pi_end(PI_EXITING, "exit");
}

void pi_endings_start(void) {
  at_quick_exit(after_quick_exit);
}

/* In a static program, exit comes here too. */
void pi_end_now(const char *ended) {
  if (!__atomic_load_n(&pi_process.finished, __ATOMIC_RELAXED))
    pi_end(PI_EXITING, ended);
  pi_seccomp_withdraw_borrowed(true);
}

PI_REPLACEMENT void pi_program__exit(int status) {
  char ended[PI_ENDING_SIZE];
  pi_end_now(pi_name_ending(ended, "_exit ", status & 0xff));
  for (;;) {
    pi_kernel(PI_SYSTEM_CALL(SYS_exit_group, status));
    pi_kernel(PI_SYSTEM_CALL(SYS_exit, status));
  }
}

PI_SAME_AS(pi_program__exit) void pi_program__Exit(int);

int pi_wrap_daemon(int keeps_directory, int keeps_files) {
  pi_end(PI_HANDING_OVER, "daemon");
  return pi_real_daemon(keeps_directory, keeps_files);
}

/* An ignored SIGABRT kills all the same, and no handler of ours gets to see it. An alternate stack
 * that is in use may have no room for that handler's frame. */
static __attribute__((noinline)) void before_abort(void) {
  sighandler_t handler = pi_action_handler(SIGABRT);
  if (handler != SIG_IGN && (handler != SIG_DFL || !pi_on_signal_stack()))
    return;
  pi_end(PI_KILLED, "signal SIGABRT");
  pi_action_step_aside(SIGABRT);
}

void pi_wrap_abort(void) {
  before_abort();
  pi_real_abort();
}
