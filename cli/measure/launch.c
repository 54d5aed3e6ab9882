#include "cli/measure/launch.h"

#include "cli/base/message.h"
#include "common/events/access.h"
#include "common/events/group.h"
#include "common/events/usage.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

struct signal_state {
  sigset_t awaited, old_mask;
  struct sigaction old_child_action;
};

static int64_t timer_ticks(void) {
#ifdef __x86_64__
  return (int64_t)__builtin_ia32_rdtsc();
#else
  int64_t ticks;
  __asm__ volatile("mrs %0, cntvct_el0" : "=r"(ticks));
  return ticks;
#endif
}

static int64_t monotonic_ns(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000000000 + now.tv_nsec;
}

/* The job-control signals are left to stop and continue us along with the program. */
static void hold_signals(struct signal_state *state) {
  sigfillset(&state->awaited);
  sigdelset(&state->awaited, SIGTSTP);
  sigdelset(&state->awaited, SIGTTIN);
  sigdelset(&state->awaited, SIGTTOU);
  sigprocmask(SIG_BLOCK, &state->awaited, &state->old_mask);
  sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, &state->old_child_action);
}

static void restore_signals(const struct signal_state *state) {
  sigaction(SIGCHLD, &state->old_child_action, NULL);
  sigprocmask(SIG_SETMASK, &state->old_mask, NULL);
}

static pid_t start(char **command, char **environment, const struct signal_state *signals) {
  int errors[2];
  pid_t child = pipe2(errors, O_CLOEXEC) == 0 ? fork() : -1;
  if (child < 0)
    die("cannot start a process: %s", strerror(errno));
  if (child == 0) {
    restore_signals(signals);
    execvpe(command[0], command, environment);
    _exit(write(errors[1], &errno, sizeof errno) > 0 ? 127 : 126);
  }
  close(errors[1]);
  int error;
  if (read(errors[0], &error, sizeof error) == sizeof error) {
    waitpid(child, NULL, 0);
    say("cannot run %s: %s", command[0], strerror(error));
    exit(error == ENOENT ? 127 : 126);
  }
  close(errors[0]);
  return child;
}

/* Passes on what another process sends us. The terminal signals the program itself. */
static int await(pid_t child, const sigset_t *awaited, struct rusage *usage) {
  int status;
  while (wait4(child, &status, WNOHANG, usage) != child) {
    siginfo_t info;
    int number = sigwaitinfo(awaited, &info);
    if (number > 0 && number != SIGCHLD && info.si_code <= 0 && info.si_pid != child)
      kill(child, number);
  }
  return status;
}

/* Ctrl-C may have reached us as well, and must not cost the report. */
static void drop_pending(const sigset_t *signals) {
  while (sigtimedwait(signals, NULL, &(struct timespec){0}) > 0)
    continue;
}

static void collect(struct launch *launch, const struct pi_event_plan *plan,
                    const struct pi_groups *groups, const struct rusage *usage) {
  static char reason[PI_REASON_SIZE];
  launch->proc_us = (usage->ru_utime.tv_sec + usage->ru_stime.tv_sec) * 1000000 +
                    usage->ru_utime.tv_usec + usage->ru_stime.tv_usec;
  uint64_t *totals = (uint64_t *)launch->terms;
  pi_usage_store(plan, pi_usage_terms(plan), usage, totals);
  launch->counted = pi_usage_terms(plan) | pi_groups_read(groups, groups->terms, totals);
  launch->off_the_pmu = groups->terms & ~launch->counted;
  launch->failure = PI_WHY_OFF_THE_PMU;
  if (groups->error) {
    pi_explain_perf_error(groups->error, NULL, reason);
    launch->failure = reason;
  }
}

struct launch launch_program(char **command, char **environment, const struct pi_event_plan *plan) {
  struct pi_groups groups;
  pi_groups_open(&groups, plan, pi_all_terms(plan) & ~pi_usage_terms(plan), PI_SCOPE_NEXT_EXEC, 0);
  struct signal_state signals;
  hold_signals(&signals);

  struct rusage usage;
  struct launch launch = {.start = time(NULL)};
  launch.real_ns = -monotonic_ns();
  launch.real_ticks = -timer_ticks();
  launch.pid = start(command, environment, &signals);
  launch.wait_status = await(launch.pid, &signals.awaited, &usage);
  launch.real_ns += monotonic_ns();
  launch.real_ticks += timer_ticks();
  launch.finish = time(NULL);

  collect(&launch, plan, &groups, &usage);
  pi_groups_close(&groups);
  drop_pending(&signals.awaited);
  restore_signals(&signals);
  return launch;
}

int end_like(int wait_status) {
  if (!WIFSIGNALED(wait_status))
    return WEXITSTATUS(wait_status);
  int number = WTERMSIG(wait_status);
  prctl(PR_SET_DUMPABLE, 0); /* our core file would replace the program's */
  signal(number, SIG_DFL);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, NULL);
  raise(number);
  return 128 + number;
}
