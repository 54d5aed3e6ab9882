/* Ways in which prebuilt code ends a process or starts another. */
#include "testsuite/lib/scenario.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sched.h>
#include <signal.h>
#include <spawn.h>
#include <sys/stat.h>
#include <sys/syscall.h>

static void (*work)(void);
static char self[PATH_MAX];

__attribute__((constructor)) static void find_self(void) {
  MUST(readlink("/proc/self/exe", self, sizeof self - 1) > 0);
}

static void nothing(void) {}

static void worker(void) {
  pid_t child = fork();
  if (child == 0) {
    for (int i = 0; i < 10; i++)
      work();
    _exit(3);
  }
  report_child(child);
  _Exit(4);
}

static void raw_exit(void) {
  syscall(SYS_exit, 5);
}

static void ignored_abort(void) {
  signal(SIGABRT, SIG_IGN);
  abort();
}

static void every_signal(void) {
  for (int number = 1; number < NSIG; number++) {
    if (number == SIGKILL || (number >= SIGSTOP && number <= SIGTTOU) ||
        (number > SIGSYS && number < SIGRTMIN))
      continue;
    pid_t child = fork();
    if (child == 0) {
      for (int i = 0; i <= number; i++)
        work();
      kill(getpid(), number);
      exit(0);
    }
    report_child(child);
  }
}

static void exec_in_form(int form, const char *path, const char *name) {
  char *const arguments[] = {"sh", "-c", "echo $0 $WORD", "form", NULL};
  char *const variables[] = {"WORD=given", NULL};
  int fd = open(path, O_RDONLY | O_CLOEXEC);
  switch (form) {
  case 0:
    execl(path, arguments[0], arguments[1], arguments[2], arguments[3], NULL);
    break;
  case 1:
    execle(path, arguments[0], arguments[1], arguments[2], arguments[3], NULL, variables);
    break;
  case 2:
    execlp(name, arguments[0], arguments[1], arguments[2], arguments[3], NULL);
    break;
  case 3:
    execv(path, arguments);
    break;
  case 4:
    execve(path, arguments, variables);
    break;
  case 5:
    execvp(name, arguments);
    break;
  case 6:
    execvpe(name, arguments, variables);
    break;
  case 7:
    fexecve(fd, arguments, variables);
    break;
  default:
    syscall(SYS_execveat, AT_FDCWD, path, arguments, variables, 0);
  }
  printf("error %d\n", errno);
}

static void every_exec(void) {
  setenv("WORD", "inherited", 1);
  for (int form = 0; form < 9; form++) {
    pid_t child = fork();
    if (child == 0) {
      exec_in_form(form, "/no/such/file", "no-such-program");
      work();
      work();
      exec_in_form(form, "/bin/sh", "sh");
      _exit(BROKEN);
    }
    report_child(child);
  }
}

static void show_variables(void) {
  for (char **entry = environ; *entry; entry++)
    puts(*entry);
}

static void go_down(void) {
  mkdir("below", 0777);
  MUST(chdir("below") == 0);
}

static void children_elsewhere(void) {
  char *const arguments[] = {self, "show_variables", NULL};
  char *const variables[] = {"ONLY=this", NULL};
  char command[PATH_MAX + 64];
  snprintf(command, sizeof command, "mkdir -p below && cd below && '%s' nothing", self);
  MUST(system(command) == 0);
  go_down();
  pid_t child;
  MUST(posix_spawn(&child, self, NULL, NULL, arguments, variables) == 0);
  report_child(child);
  if ((child = fork()) == 0)
    execle("/usr/bin/env", "env", NULL, variables);
  report_child(child);
  execve(self, arguments, variables);
}

/* The pipe stays open until the daemon's new program has ended. */
static void daemon_elsewhere(void) {
  int ends[2];
  MUST(pipe(ends) == 0);
  pid_t child = fork();
  if (child == 0) {
    MUST(daemon(1, 1) == 0);
    go_down();
    execl(self, self, "nothing", NULL);
  }
  close(ends[1]);
  report_child(child);
  MUST(read(ends[0], &child, 1) == 0);
}

static void child_with_own_folder(void) {
  go_down();
  execle(self, self, "nothing", NULL, (char *[]){"PAPIINSTR_DIR=own", NULL});
}

static void crash(void) {
  raise(SIGTERM);
  raise(SIGSEGV);
  puts("process 1 outlives what is sent to it");
  work();
  *(volatile int *)8 = 0;
}

static void forked_process_1(void) {
  NEEDS(unshare(CLONE_NEWPID) == 0);
  pid_t child = fork();
  if (child == 0) {
    work();
    pid_t grandchild = fork();
    if (grandchild == 0) {
      for (int i = 0; i < 3; i++)
        work();
      raise(SIGTERM);
    }
    report_child(grandchild);
    crash();
  }
  report_child(child);
}

static void start_raw_child(pid_t (*start)(void)) {
  sigset_t all, old;
  sigfillset(&all);
  sigprocmask(SIG_BLOCK, &all, &old);
  pid_t child = start();
  if (child == 0) {
    work();
    _exit(6);
  }
  sigprocmask(SIG_SETMASK, &old, NULL);
  report_child(child);
}

static pid_t clone_by_number(void) {
  return (pid_t)syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0);
}

static void raw_children(void) {
  start_raw_child(_Fork);
  start_raw_child(clone_by_number);
  work();
}

static int work_much(void *unused) {
  (void)unused;
  for (int i = 0; i < 100000; i++)
    work();
  return 7;
}

static void children_in_same_memory(void) {
  static char stack[1 << 16];
  report_child(clone(work_much, stack + sizeof stack, CLONE_VM | CLONE_VFORK | SIGCHLD, NULL));
  pid_t child = clone(work_much, stack + sizeof stack, CLONE_VM | SIGCHLD, NULL);
  work_much(NULL);
  report_child(child);
}

static void breakpoint(void) {
#if defined(__x86_64__)
  __asm__ volatile("int3");
#else
  __builtin_trap();
#endif
}

SCENARIOS(SCENARIO(children_in_same_memory), SCENARIO(breakpoint), SCENARIO(abort),
          SCENARIO(nothing), SCENARIO(worker), SCENARIO(raw_exit), SCENARIO(ignored_abort),
          SCENARIO(every_signal), SCENARIO(every_exec), SCENARIO(show_variables),
          SCENARIO(children_elsewhere), SCENARIO(daemon_elsewhere), SCENARIO(child_with_own_folder),
          SCENARIO(crash), SCENARIO(forked_process_1), SCENARIO(raw_children));
