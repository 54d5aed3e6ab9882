#include "runtime/process/inherited_filter.h"

#include "runtime/base/open.h"
#include "runtime/base/seccomp.h"
#include "runtime/base/signal_block.h"
#include "runtime/process/launch.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#define VARIABLE "PAPIINSTR_CONFINED"

/* Ours that the loader has not made already. None does anything when its arguments are all -1. */
static const unsigned doubtful[] = {
    SYS_perf_event_open, SYS_membarrier,
    SYS_memfd_create,    SYS_mincore,
    SYS_madvise,         SYS_sigaltstack,
    SYS_getrusage,       SYS_getsid,
    SYS_uname,           SYS_getcwd,
    SYS_readlinkat,      SYS_rt_tgsigqueueinfo,
    SYS_tgkill,          SYS_rt_sigtimedwait,
    SYS_mkdirat,         SYS_renameat,
    SYS_renameat2,       SYS_unlinkat,
    SYS_linkat,          SYS_symlinkat,
    SYS_faccessat,       PI_SYS_FACCESSAT2,
    SYS_fchown,          SYS_fchownat,
    SYS_fchmod,          SYS_getpid,
    SYS_getppid,         SYS_gettid,
    SYS_getuid,          SYS_geteuid,
    SYS_getegid,         SYS_rt_sigaction,
    SYS_rt_sigpending,   SYS_prctl,
    SYS_fcntl,           SYS_ioctl,
    SYS_write,           SYS_lseek,
    SYS_fstat,           SYS_ftruncate,
    SYS_getdents64,      SYS_futex,
    SYS_clock_gettime,   SYS_clock_nanosleep,
    SYS_sched_yield,     SYS_sched_setscheduler,
    SYS_get_robust_list,
};

enum {
  DOUBTFUL_COUNT = sizeof doubtful / sizeof *doubtful
};

/* prctl could tell too, but may be forbidden. */
static bool has_filter(void) {
  char status[4096];
  pi_read_small_file("/proc/self/status", status, sizeof status);
  return strstr(status, "\nSeccomp:\t2");
}

/* After unshare, the first child would be a namespace's process 1, and end it. */
static bool may_make_child(void) {
  int fd = pi_open_file("/proc/self/ns/pid_for_children", O_RDONLY);
  return fd >= 0 && close(fd) == 0;
}

/* The child has no exit signal, so the program's wait and SIGCHLD know nothing of it. It is killed
 * by a trap too, since all signals are blocked. */
static bool try_from(volatile unsigned *next) {
  long child = syscall(SYS_clone, 0, 0, 0, 0, 0);
  if (child == 0) {
    setrlimit(RLIMIT_CORE, &(struct rlimit){1, 1}); /* 1 stops a dump to a pipe too */
    for (; *next < DOUBTFUL_COUNT; ++*next)
      pi_kernel(PI_SYSTEM_CALL(doubtful[*next], -1, -1, -1, -1, -1, -1));
    pi_kernel(PI_SYSTEM_CALL(SYS_exit_group, 0));
  }
  return child > 0 && syscall(SYS_wait4, child, NULL, __WCLONE, NULL) == child;
}

/* Returns the length of the filter. */
static unsigned short write_filter(struct sock_filter *code, volatile unsigned *next) {
  unsigned short length = 0;
  code[length++] = (struct sock_filter)BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0);
  for (; *next < DOUBTFUL_COUNT && try_from(next) && *next < DOUBTFUL_COUNT; ++*next) {
    code[length++] = (struct sock_filter)BPF_JUMP(BPF_JMP | BPF_JEQ, doubtful[*next], 0, 1);
    code[length++] = (struct sock_filter)BPF_STMT(BPF_RET, SECCOMP_RET_KILL);
  }
  code[length++] = (struct sock_filter)BPF_STMT(BPF_RET, SECCOMP_RET_ALLOW);
  return length;
}

static void obey(struct sock_fprog program) {
  struct pi_seccomp_filter *filter = pi_seccomp_copy(&program);
  if (!filter)
    return;
  filter->for_all_threads = true;
  pi_seccomp_obey(filter);
}

void pi_learn_inherited_filter(void) {
  if (secure_getenv(VARIABLE)) {
    obey((struct sock_fprog){1, &(struct sock_filter)BPF_STMT(BPF_RET, SECCOMP_RET_KILL)});
    return;
  }
  unsigned *next =
      has_filter() && may_make_child()
          ? mmap(NULL, sizeof *next, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0)
          : MAP_FAILED;
  if (next == MAP_FAILED)
    return;
  struct pi_signal_block block;
  pi_signals_block(&block);
  struct sock_filter code[2 * DOUBTFUL_COUNT + 2];
  struct sock_fprog program = {write_filter(code, next), code};
  if (program.len > 2)
    obey(program);
  pi_signals_unblock(&block);
  munmap(next, sizeof *next);
}

/* A runtime that is refused these calls learns nothing, and makes all its others. */
static bool would_kill_next_runtime(void) {
  static const struct pi_system_call to_learn[] = {
      {SYS_rt_sigprocmask, {SIG_SETMASK, -1, -1, PI_SIGNAL_SET_SIZE}},
      {SYS_mmap, {0, sizeof(unsigned), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1}},
      {SYS_clone, {0}},
      {SYS_wait4, {1, 0, __WCLONE}},
  };
  bool can_learn = true, kills = false;
  for (size_t i = 0; i < sizeof to_learn / sizeof *to_learn; i++) {
    can_learn &= pi_seccomp_allows(&to_learn[i]);
    kills |= pi_seccomp_kills_for(&to_learn[i]);
  }
  for (size_t i = 0; !can_learn && i < DOUBTFUL_COUNT; i++)
    kills |= pi_seccomp_kills_for(PI_SYSTEM_CALL(doubtful[i], -1, -1, -1, -1, -1, -1));
  return kills;
}

char *const *pi_pass_on_filter(char *const *variables, struct pi_arena *arena) {
  return pi_confined() && would_kill_next_runtime()
             ? pi_with_variable(variables, VARIABLE "=1", arena)
             : variables;
}
