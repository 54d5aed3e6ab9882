/* Programs that give up rights, or live within a limit. */
#include "testsuite/lib/scenario.h"

#include <errno.h>
#include <linux/capability.h>
#include <linux/filter.h>
#include <linux/landlock.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <sched.h>
#include <seccomp.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>

enum {
  NOBODY = 65534
};

static void (*work)(void);

/* Besides these it may print and end. The list ends with -1. */
static void allow_only(const int *calls, int all_threads) {
  scmp_filter_ctx filter = seccomp_init(SCMP_ACT_KILL_PROCESS);
  seccomp_attr_set(filter, SCMP_FLTATR_CTL_TSYNC, all_threads);
  seccomp_rule_add(filter, SCMP_ACT_ALLOW, SCMP_SYS(write), 1, SCMP_A0(SCMP_CMP_EQ, STDOUT_FILENO));
  seccomp_rule_add(filter, SCMP_ACT_ALLOW, SCMP_SYS(exit_group), 0);
  for (; *calls != -1; calls++)
    seccomp_rule_add(filter, SCMP_ACT_ALLOW, *calls, 0);
  NEEDS(seccomp_load(filter) == 0);
}

static void forbid(const int *calls) {
  scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
  for (; *calls != -1; calls++)
    seccomp_rule_add(filter, SCMP_ACT_KILL_PROCESS, *calls, 0);
  NEEDS(seccomp_load(filter) == 0);
}

static void allow_list(void) {
  allow_only((const int[]){-1}, 0);
  work();
  puts("confined");
}

static void confined_crash(void) {
  allow_list();
  *(volatile int *)8 = 0;
}

static void confined_fork(void) {
  allow_only((const int[]){SCMP_SYS(clone), SCMP_SYS(wait4), SCMP_SYS(set_robust_list), -1}, 0);
  pid_t child = fork();
  work();
  if (child == 0)
    _exit(2);
  report_child(child);
}

static int turn;

static void *work_in_turn(void *unused) {
  __atomic_store_n(&turn, 1, __ATOMIC_RELEASE);
  while (__atomic_load_n(&turn, __ATOMIC_ACQUIRE) != 2) {
  }
  work();
  __atomic_store_n(&turn, 3, __ATOMIC_RELEASE);
  for (;;)
    work();
  return unused;
}

/* The other thread meets its first probe under the filter. */
static void all_threads(void) {
  pthread_t thread;
  pthread_create(&thread, NULL, work_in_turn, NULL);
  while (__atomic_load_n(&turn, __ATOMIC_ACQUIRE) != 1) {
  }
  allow_only((const int[]){-1}, 1);
  __atomic_store_n(&turn, 2, __ATOMIC_RELEASE);
  while (__atomic_load_n(&turn, __ATOMIC_ACQUIRE) != 3) {
  }
  for (int i = 0; i < 1000000; i++)
    work();
  puts("both confined");
}

static void *confine_thread(void *unused) {
  work();
  allow_only((const int[]){SCMP_SYS(exit), SCMP_SYS(madvise), SCMP_SYS(rt_sigprocmask), -1}, 0);
  work();
  return unused;
}

static void one_thread(void) {
  pthread_t thread;
  pthread_create(&thread, NULL, confine_thread, NULL);
  pthread_join(thread, NULL);
  work();
}

static void *just_work(void *unused) {
  work();
  return unused;
}

static void deny_list(void) {
  forbid((const int[]){SCMP_SYS(perf_event_open), SCMP_SYS(membarrier), SCMP_SYS(sigaltstack),
                       SCMP_SYS(getrusage), SCMP_SYS(ioctl), SCMP_SYS(prctl), SCMP_SYS(execve),
                       -1});
  pthread_t thread;
  pthread_create(&thread, NULL, just_work, NULL);
  pthread_join(thread, NULL);
  work();
}

/* It kills for perf_event_open alone, by way of every kind of instruction. */
static void handwritten_filter(void) {
  struct sock_filter code[] = {
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0),
      BPF_STMT(BPF_ALU | BPF_MUL, 6),
      BPF_STMT(BPF_ALU | BPF_ADD, 12),
      BPF_STMT(BPF_ST, 3),
      BPF_STMT(BPF_LD | BPF_W | BPF_LEN, 0),
      BPF_STMT(BPF_ALU | BPF_RSH, 5),
      BPF_STMT(BPF_ALU | BPF_OR, 1),
      BPF_STMT(BPF_MISC | BPF_TAX, 0),
      BPF_STMT(BPF_LD | BPF_MEM, 3),
      BPF_STMT(BPF_ALU | BPF_DIV | BPF_X, 0),
      BPF_STMT(BPF_ALU | BPF_SUB, 4),
      BPF_STMT(BPF_ALU | BPF_LSH, 1),
      BPF_STMT(BPF_ALU | BPF_XOR, 4 * SYS_perf_event_open),
      BPF_STMT(BPF_ALU | BPF_NEG, 0),
      BPF_JUMP(BPF_JMP | BPF_JSET, UINT32_MAX, 0, 2),
      BPF_STMT(BPF_LD | BPF_IMM, SECCOMP_RET_ALLOW),
      BPF_STMT(BPF_JMP | BPF_JA, 1),
      BPF_STMT(BPF_LD | BPF_IMM, SECCOMP_RET_KILL_PROCESS),
      BPF_STMT(BPF_RET | BPF_A, 0),
  };
  NEEDS(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
        prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER,
              &(struct sock_fprog){sizeof code / sizeof *code, code}) == 0);
  pthread_t thread;
  pthread_create(&thread, NULL, just_work, NULL);
  pthread_join(thread, NULL);
  work();
}

static void show_default(void) {
  printf("%d\n", signal(SIGTERM, SIG_IGN) == SIG_DFL);
}

static void nothing_made_writable(void) {
  scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
  seccomp_rule_add(filter, SCMP_ACT_ERRNO(EACCES), SCMP_SYS(mprotect), 1,
                   SCMP_A2(SCMP_CMP_MASKED_EQ, PROT_WRITE, PROT_WRITE));
  NEEDS(seccomp_load(filter) == 0);
  execl("/proc/self/exe", "program", "show_default", NULL);
}

static void landlock(void) {
  struct landlock_ruleset_attr rules = {.handled_access_fs = LANDLOCK_ACCESS_FS_MAKE_DIR |
                                                             LANDLOCK_ACCESS_FS_MAKE_REG};
  long ruleset = syscall(SYS_landlock_create_ruleset, &rules, sizeof rules, 0);
  NEEDS(ruleset >= 0 && prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
        syscall(SYS_landlock_restrict_self, ruleset, 0) == 0);
  work();
}

static void keep_working(void) {
  printf("%d\n", waitpid(-1, NULL, WNOHANG | __WALL));
  work();
  raise(SIGTERM);
}

/* As a service manager starts a service. */
static void inherited_filter(void) {
  forbid((const int[]){SCMP_SYS(perf_event_open), SCMP_SYS(membarrier), SCMP_SYS(memfd_create),
                       SCMP_SYS(rt_tgsigqueueinfo), -1});
  execl("/proc/self/exe", "program", "keep_working", NULL);
}

static void just_say_so(void) {
  work();
  puts("again");
}

/* What the loader needs, and up to three more. */
static void exec_under_allow_list(int extra, int more, int last) {
  allow_only((const int[]){SCMP_SYS(execve),
                           SCMP_SYS(brk),
                           SCMP_SYS(mmap),
                           SCMP_SYS(munmap),
                           SCMP_SYS(mprotect),
                           SCMP_SYS(access),
                           SCMP_SYS(faccessat),
                           SCMP_SYS(openat),
                           SCMP_SYS(read),
                           SCMP_SYS(pread64),
                           SCMP_SYS(close),
                           SCMP_SYS(fstat),
                           SCMP_SYS(newfstatat),
                           SCMP_SYS(readlink),
                           SCMP_SYS(readlinkat),
                           SCMP_SYS(uname),
                           SCMP_SYS(arch_prctl),
                           SCMP_SYS(set_tid_address),
                           SCMP_SYS(set_robust_list),
                           SCMP_SYS(rseq),
                           SCMP_SYS(prlimit64),
                           SCMP_SYS(getrandom),
                           extra,
                           more,
                           last,
                           -1},
             0);
  execl("/proc/self/exe", "program", "just_say_so", NULL);
}

static void exec_confined(void) {
  exec_under_allow_list(-1, -1, -1);
}

static void exec_confined_with_children(void) {
  exec_under_allow_list(SCMP_SYS(clone), SCMP_SYS(wait4), SCMP_SYS(rt_sigprocmask));
}

static void exec_without_children(void) {
  scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
  seccomp_rule_add(filter, SCMP_ACT_ERRNO(EPERM), SCMP_SYS(clone), 0);
  NEEDS(seccomp_load(filter) == 0);
  execl("/proc/self/exe", "program", "just_say_so", NULL);
}

static void strict_mode(void) {
  NEEDS(prctl(PR_SET_SECCOMP, SECCOMP_MODE_STRICT) == 0);
  work();
  puts("strict");
  syscall(SYS_exit, 3);
}

static void vfork_child_confined(void) {
  pid_t child = vfork(); /* NOLINT */
  if (child == 0) {
    allow_only((const int[]){SCMP_SYS(execve), -1}, 0); /* NOLINT */
    execl("/no/such/file", "file", NULL);
    _exit(errno);
  }
  report_child(child);
  work();
}

static void lock_memory(void) {
  struct rlimit limit = {6 << 20, 6 << 20};
  NEEDS(setrlimit(RLIMIT_MEMLOCK, &limit) == 0);
  printf("%d\n", mlockall(MCL_CURRENT | MCL_FUTURE));
  for (size_t size = 2 << 20; size <= 8 << 20; size *= 4) {
    void *more = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    printf("%zu more: %d\n", size, more != MAP_FAILED);
  }
  static char data[1 << 18];
  void *page = data + sizeof data / 2 - (uintptr_t)data % (sizeof data / 4);
  printf("locked: %d\n", madvise(page, 1, MADV_DONTNEED) != 0);
  work();
}

static void lock_too_much(void) {
  struct rlimit limit = {1 << 18, 1 << 18};
  NEEDS(setrlimit(RLIMIT_MEMLOCK, &limit) == 0);
  int result = mlockall(MCL_CURRENT);
  printf("%d %s\n", result, strerror(errno));
}

static void drop_root(void) {
  NEEDS(setgid(NOBODY) == 0 && setuid(NOBODY) == 0);
  work();
}

/* As libcap-ng does it. */
static void drop_capabilities_and_root(void) {
  const unsigned kept = 1U << CAP_SETUID | 1U << CAP_SETGID;
  struct __user_cap_header_struct header = {_LINUX_CAPABILITY_VERSION_3, 0};
  struct __user_cap_data_struct sets[2] = {{kept, kept, 0}};
  NEEDS(syscall(SYS_capset, &header, sets) == 0);
  drop_root();
}

static void drop_root_with_tight_umask(void) {
  umask(0177);
  drop_root();
}

static void enter_jail(void) {
  mkdir("jail", 0755);
  NEEDS(chroot("jail") == 0 && chdir("/") == 0);
  work();
}

static void hide_folder(void) {
  NEEDS(unshare(CLONE_NEWNS) == 0 && mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL) == 0 &&
        mount("none", ".", "tmpfs", 0, NULL) == 0);
  work();
}

static void serve(void (*prepare)(void)) {
  for (int worker = 1; worker <= 2; worker++) {
    pid_t child = fork();
    if (child == 0) {
      prepare();
      for (int i = 0; i < 10 * worker; i++)
        work();
      raise(SIGTERM);
    }
    report_child(child);
  }
}

static void jail_and_drop(void) {
  enter_jail();
  NEEDS(setresgid(NOBODY, NOBODY, NOBODY) == 0 && setresuid(NOBODY, NOBODY, NOBODY) == 0);
}

static void workers_drop_root(void) {
  serve(jail_and_drop);
}

static void server_drops_root(void) {
  jail_and_drop();
  serve(work);
}

SCENARIOS(SCENARIO(allow_list), SCENARIO(confined_crash), SCENARIO(confined_fork),
          SCENARIO(all_threads), SCENARIO(one_thread), SCENARIO(deny_list),
          SCENARIO(handwritten_filter), SCENARIO(show_default), SCENARIO(nothing_made_writable),
          SCENARIO(landlock), SCENARIO(hide_folder), SCENARIO(strict_mode), SCENARIO(keep_working),
          SCENARIO(inherited_filter), SCENARIO(just_say_so), SCENARIO(exec_without_children),
          SCENARIO(exec_confined), SCENARIO(exec_confined_with_children),
          SCENARIO(vfork_child_confined), SCENARIO(lock_memory), SCENARIO(lock_too_much),
          SCENARIO(drop_root), SCENARIO(drop_capabilities_and_root),
          SCENARIO(drop_root_with_tight_umask), SCENARIO(enter_jail), SCENARIO(workers_drop_root),
          SCENARIO(server_drops_root));
