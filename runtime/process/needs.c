#include "runtime/process/needs.h"

#include "runtime/base/timer_ban.h"

#include <fcntl.h>
#include <linux/futex.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

enum {
  SOME_FD = 100,
  SOME_ADDRESS = 1 << 20,
  SOME_SIZE = 1 << 16,
  STACK_MAPPING = MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK,
};

/* Filters also test arguments, so these are like the real ones. */
static const struct {
  enum pi_purpose purpose;
  struct pi_system_call call;
} needs[] = {
    {PI_TO_WRITE_RESULTS, {SYS_getpid, {0}}},
    {PI_TO_WRITE_RESULTS,
     {SYS_mmap, {0, SOME_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1}}},
    {PI_TO_WRITE_RESULTS, {SYS_mkdirat, {SOME_FD, SOME_ADDRESS, 0777}}},
    {PI_TO_WRITE_RESULTS,
     {SYS_openat, {SOME_FD, SOME_ADDRESS, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666}}},
    {PI_TO_WRITE_RESULTS, {SYS_write, {SOME_FD, SOME_ADDRESS, SOME_SIZE}}},
    {PI_TO_WRITE_RESULTS, {SYS_unlinkat, {SOME_FD, SOME_ADDRESS}}},
    {PI_TO_WRITE_RESULTS, {SYS_close, {SOME_FD}}},
    {PI_TO_WRITE_RESULTS, {SYS_renameat, {SOME_FD, SOME_ADDRESS, SOME_FD, SOME_ADDRESS}}},
    {PI_TO_RUN_THREAD, {SYS_mmap, {0, SOME_SIZE, PROT_NONE, STACK_MAPPING, -1}}},
    {PI_TO_RUN_THREAD, {SYS_mprotect, {SOME_ADDRESS, SOME_SIZE, PROT_READ | PROT_WRITE}}},
    {PI_TO_RUN_THREAD, {SYS_rt_sigaction, {SIGSYS + 2, SOME_ADDRESS, 0, PI_SIGNAL_SET_SIZE}}},
    {PI_TO_RUN_THREAD, {SYS_rt_sigprocmask, {SIG_BLOCK, SOME_ADDRESS, 0, PI_SIGNAL_SET_SIZE}}},
    {PI_TO_RUN_THREAD, {SYS_clone3, {SOME_ADDRESS}}},
    {PI_TO_RUN_THREAD, {SYS_set_robust_list, {SOME_ADDRESS}}},
    {PI_TO_RUN_THREAD, {SYS_rseq, {SOME_ADDRESS}}},
    {PI_TO_RUN_THREAD, {SYS_futex, {SOME_ADDRESS, FUTEX_WAIT_PRIVATE}}},
    {PI_TO_RUN_THREAD, {SYS_futex, {SOME_ADDRESS, FUTEX_WAKE_PRIVATE}}},
    {PI_TO_RUN_THREAD, {SYS_newfstatat, {AT_FDCWD, SOME_ADDRESS, SOME_ADDRESS}}},
    {PI_TO_RUN_THREAD, {SYS_madvise, {SOME_ADDRESS, SOME_SIZE, MADV_DONTNEED}}},
    {PI_TO_RUN_THREAD, {SYS_exit, {0}}},
    {PI_TO_DIE, {SYS_getpid, {0}}},
    {PI_TO_DIE, {SYS_gettid, {0}}},
    {PI_TO_DIE, {SYS_rt_sigaction, {SIGTERM, SOME_ADDRESS, 0, PI_SIGNAL_SET_SIZE}}},
    {PI_TO_DIE, {SYS_rt_sigaction, {SIGSEGV, SOME_ADDRESS, 0, PI_SIGNAL_SET_SIZE}}},
    {PI_TO_DIE, {SYS_tgkill, {1, 1, SIGTERM}}},
    {PI_TO_DIE, {SYS_rt_sigprocmask, {SIG_UNBLOCK, SOME_ADDRESS, 0, PI_SIGNAL_SET_SIZE}}},
};

static bool allows(const struct pi_seccomp_filter *filter, const struct pi_system_call *call) {
  return filter ? pi_seccomp_filter_allows(filter, call) : pi_seccomp_allows(call);
}

static bool can_lift_timer_ban(const struct pi_seccomp_filter *filter) {
  return allows(filter, PI_SYSTEM_CALL(SYS_prctl, PR_GET_TSC, SOME_ADDRESS)) &&
         allows(filter, PI_SYSTEM_CALL(SYS_prctl, PR_SET_TSC, PR_TSC_ENABLE)) &&
         allows(filter, PI_SYSTEM_CALL(SYS_prctl, PR_SET_TSC, PR_TSC_SIGSEGV));
}

bool pi_needs_are_met(enum pi_purpose purpose, const struct pi_seccomp_filter *filter) {
  for (size_t i = 0; i < sizeof needs / sizeof *needs; i++)
    if (needs[i].purpose == purpose && !allows(filter, &needs[i].call))
      return false;
  return purpose != PI_TO_WRITE_RESULTS || !pi_timer_bans_have_begun() ||
         can_lift_timer_ban(filter);
}
