#include "runtime/process/exec.h"

#include "runtime/base/identity.h"
#include "runtime/base/lock.h"
#include "runtime/base/own_stack.h"
#include "runtime/base/seccomp.h"
#include "runtime/process/endings.h"
#include "runtime/process/inherited_filter.h"
#include "runtime/process/launch.h"

#include <alloca.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

struct handover {
  bool wrote_results, is_borrowing;
  char *const *variables;
  struct pi_arena arena;
};

static void write_and_pass_on(void *argument) {
  struct handover *handover = argument;
  pi_end(PI_HANDING_OVER, "exec");
  __atomic_fetch_add(&pi_process.handing_over, 1, __ATOMIC_RELEASE);
  handover->variables = pi_launch_pass_on(handover->variables, &handover->arena);
}

/* Returns the variables for the new program. */
static char *const *begin_handover(struct handover *handover, char *const *variables) {
  *handover = (struct handover){.wrote_results = pi_can_write_results()};
  handover->variables = pi_pass_on_filter(variables, &handover->arena);
  if (!handover->wrote_results) {
    handover->is_borrowing = pi_confined() && !pi_process_is_ours();
    pi_seccomp_withdraw_borrowed(true);
    return handover->variables;
  }
  struct pi_guard guard;
  pi_lock(&guard);
  pi_on_own_stack(write_and_pass_on, handover);
  pi_unlock(&guard);
  return handover->variables;
}

static int after_failure(struct handover *handover) {
  if (handover->is_borrowing)
    pi_seccomp_withdraw_borrowed(false);
  if (handover->wrote_results) {
    struct pi_guard guard;
    pi_lock(&guard);
    __atomic_fetch_sub(&pi_process.handing_over, 1, __ATOMIC_RELEASE);
    pi_unlock(&guard);
  }
  int error_number = errno; /* a filter may refuse munmap */
  pi_arena_release(&handover->arena);
  errno = error_number;
  return -1;
}

long pi_raw_exec(const struct pi_system_call *call) {
  struct pi_system_call changed = *call;
  long *variables = &changed.arguments[call->number == SYS_execve ? 2 : 3];
  struct handover handover;
  *variables = (long)begin_handover(&handover, (char *const *)*variables);
  pi_kernel(&changed);
  return after_failure(&handover);
}

int pi_wrap_execvpe(const char *name, char *const arguments[], char *const variables[]) {
  struct handover handover;
  pi_real_execvpe(name, arguments, begin_handover(&handover, variables));
  return after_failure(&handover);
}

PI_REPLACEMENT int pi_program_execve(const char *path, char *const arguments[],
                                     char *const variables[]) {
  return (int)pi_raw_exec(PI_SYSTEM_CALL(SYS_execve, (long)path, (long)arguments, (long)variables));
}

PI_REPLACEMENT int pi_program_execveat(int at, const char *path, char *const arguments[],
                                       char *const variables[], int flags) {
  return (int)pi_raw_exec(
      PI_SYSTEM_CALL(SYS_execveat, at, (long)path, (long)arguments, (long)variables, flags));
}

PI_REPLACEMENT int pi_program_fexecve(int fd, char *const arguments[], char *const variables[]) {
  if (fd >= 0 && arguments && variables)
    return pi_program_execveat(fd, "", arguments, variables, AT_EMPTY_PATH);
  errno = EINVAL;
  return -1;
}

PI_REPLACEMENT int pi_program_execv(const char *path, char *const arguments[]) {
  return pi_program_execve(path, arguments, __environ);
}

PI_REPLACEMENT int pi_program_execvp(const char *name, char *const arguments[]) {
  return pi_wrap_execvpe(name, arguments, __environ);
}

typedef int vector_exec(const char *path, char *const arguments[], char *const variables[]);

/* On the stack, since what a vfork child maps would stay in its parent. */
static int exec_list(vector_exec *exec, const char *path, const char *first, va_list rest,
                     bool has_variables) {
  va_list counted;
  va_copy(counted, rest);
  size_t count = 1;
  while (va_arg(counted, const char *))
    count++;
  va_end(counted);
  char **arguments = (char **)alloca((count + 1) * sizeof *arguments);
  arguments[0] = (char *)first;
  for (size_t i = 1; i <= count; i++)
    arguments[i] = va_arg(rest, char *);
  return exec(path, arguments, has_variables ? va_arg(rest, char *const *) : __environ);
}

#define DEFINE_LIST_FORM(name, exec, has_variables)                                                \
  PI_REPLACEMENT int pi_program_##name(const char *path, const char *first, ...) {                 \
    va_list rest;                                                                                  \
    va_start(rest, first);                                                                         \
    int result = exec_list(exec, path, first, rest, has_variables);                                \
    va_end(rest);                                                                                  \
    return result;                                                                                 \
  }

DEFINE_LIST_FORM(execl, pi_program_execve, false)
DEFINE_LIST_FORM(execle, pi_program_execve, true)
DEFINE_LIST_FORM(execlp, pi_wrap_execvpe, false)
