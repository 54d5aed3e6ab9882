#include "runtime/process/interception.h"

#include "runtime/base/guard.h"
#include "runtime/base/libc.h"
#include "runtime/base/private_heap.h"
#include "runtime/process/endings.h"
#include "runtime/process/exec.h"
#include "runtime/process/fork.h"
#include "runtime/process/inherited_filter.h"
#include "runtime/process/memory_locks.h"
#include "runtime/process/rebind.h"
#include "runtime/process/sandbox.h"
#include "runtime/process/signal_calls.h"

#include <errno.h>
#include <sys/single_threaded.h>
#include <sys/syscall.h>

PI_REPLACEMENT long pi_program_syscall(long number, ...) {
  PI_TAKE_WORDS(number, words, 6);
  const struct pi_system_call *call =
      PI_SYSTEM_CALL(number, words[0], words[1], words[2], words[3], words[4], words[5]);
  switch (number) {
  case SYS_rt_sigaction:
    return pi_raw_sigaction(call);
  case SYS_sigaltstack:
    return pi_program_sigaltstack((const stack_t *)words[0], (stack_t *)words[1]);
  case SYS_execve:
  case SYS_execveat:
    return pi_raw_exec(call);
  case SYS_mlockall:
    return pi_program_mlockall((int)words[0]);
  case SYS_exit:
  case SYS_exit_group:
    if (number == SYS_exit_group || __libc_single_threaded)
      pi_end_now("exit_group");
    return pi_kernel(call);
  default:
    return pi_sandbox_call(call);
  }
}

#ifdef PI_STATIC_RUNTIME

static bool take_over(void) {
  pi_learn_inherited_filter();
  return true; /* the linker has done the rest */
}

#else

#define REPLACE(name)                                                                              \
  { #name, (void (*)(void))pi_program_##name, 0 }
#define WRAP(name)                                                                                 \
  { #name, (void (*)(void))pi_wrap_##name, 0 }

// clang-format off
static struct pi_replacement replacements[] = {
    REPLACE(sigaction), {"__sigaction", (void (*)(void))pi_program_sigaction, 0},
    REPLACE(signal), REPLACE(bsd_signal), REPLACE(ssignal), REPLACE(sysv_signal),
    REPLACE(__sysv_signal), REPLACE(sigset), REPLACE(siginterrupt), REPLACE(sigaltstack),

    REPLACE(_exit), REPLACE(_Exit), WRAP(daemon), WRAP(abort),

    REPLACE(execve), REPLACE(execveat), REPLACE(fexecve), REPLACE(execv), REPLACE(execvp),
    REPLACE(execl), REPLACE(execle), REPLACE(execlp), WRAP(execvpe),

    WRAP(setuid), WRAP(seteuid), WRAP(setreuid), WRAP(setresuid), REPLACE(setfsuid),
    REPLACE(capset), REPLACE(chroot), REPLACE(pivot_root), REPLACE(unshare), REPLACE(setns),
    REPLACE(prctl),

    REPLACE(clone), REPLACE(mlockall), REPLACE(syscall),
    {0},
};
// clang-format on

static bool take_over(void) {
  const struct pi_module *libc = pi_libc_bind();
  pi_learn_inherited_filter();
  if (!PI_SANITIZED)
    pi_private_heap_start(&_r_debug, pi_own_module().base, pi_is_guarded);
  return libc && pi_rebind(libc, replacements);
}

#endif

bool pi_intercept(void) {
  static enum {
    NOT_BEGUN,
    BEGUN,
    WHOLE,
    PARTIAL
  } state;
  if (__atomic_compare_exchange_n(&state, &(unsigned){NOT_BEGUN}, BEGUN, false, __ATOMIC_ACQUIRE,
                                  __ATOMIC_ACQUIRE)) {
    int error_number = errno;
    __atomic_store_n(&state, take_over() ? WHOLE : PARTIAL, __ATOMIC_RELEASE);
    errno = error_number;
  }
  return __atomic_load_n(&state, __ATOMIC_ACQUIRE) != PARTIAL;
}
