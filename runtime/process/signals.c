#include "runtime/process/signals.h"

#include "runtime/base/identity.h"
#include "runtime/base/signal_stack.h"
#include "runtime/output/results.h"
#include "runtime/record/claim.h"

#include <errno.h>
#include <sys/syscall.h>
#include <unistd.h>

#define SIGNAL(name) [name] = "signal " #name
static const char *const endings[NSIG] = {
    SIGNAL(SIGHUP),  SIGNAL(SIGINT),  SIGNAL(SIGQUIT), SIGNAL(SIGILL),  SIGNAL(SIGTRAP),
    SIGNAL(SIGABRT), SIGNAL(SIGBUS),  SIGNAL(SIGFPE),  SIGNAL(SIGUSR1), SIGNAL(SIGSEGV),
    SIGNAL(SIGUSR2), SIGNAL(SIGPIPE), SIGNAL(SIGALRM), SIGNAL(SIGTERM), SIGNAL(SIGXCPU),
    SIGNAL(SIGXFSZ), SIGNAL(SIGSYS),
};

static bool started;
/* The program's actions that we stand in for: the default, or a handler that may well be fatal. */
static struct sigaction replaced[NSIG];
/* Prebuilt code that displaced our wrapper may chain to it, so its handler must not be wrapped. */
static bool wrapped[NSIG];

static void on_fatal_signal(int number, siginfo_t *info, void *context);

static bool concerns_us(int number) {
  return __atomic_load_n(&started, __ATOMIC_RELAXED) && number > 0 && number < NSIG &&
         endings[number];
}

bool pi_signal_is_watched(int number) {
  struct sigaction action;
  return sigaction(number, NULL, &action) == 0 && action.sa_sigaction == on_fatal_signal;
}

static void die(int number, siginfo_t *info) {
  sigaction(number, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
  /* With the original details, so that a core dump shows the faulting address. */
  if (syscall(SYS_rt_tgsigqueueinfo, getpid(), syscall(SYS_gettid), number, info) != 0)
    raise(number);
  sigset_t only;
  sigemptyset(&only);
  sigaddset(&only, number);
  pthread_sigmask(SIG_UNBLOCK, &only, NULL);
}

/* A handler that chains to the one it replaced would have found no handler to call, so we return.
 * A fault then comes again, and must meet the default action or it would repeat for ever. */
static void on_chained_signal(int number) {
  if (number != SIGSEGV && number != SIGBUS && number != SIGILL && number != SIGFPE)
    return;
  pi_write_results(PI_KILLED, endings[number]);
  sigaction(number, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
}

static void on_fatal_signal(int number, siginfo_t *info, void *context) {
  (void)context;
  if (!pi_signal_is_watched(number)) {
    on_chained_signal(number);
    return;
  }
  if (!pi_process_is_ours()) {
    die(number, info);
    return;
  }
  /* The lock is kept to the end, so that no other thread can finish an exit in the meantime. */
  struct pi_own_work work;
  pi_own_work_begin(&work);
  pi_write_results(PI_KILLED, endings[number]);
  die(number, info);
  pi_own_work_end(&work);
}

static void call_handler(const struct sigaction *action, int number, siginfo_t *info,
                         void *context) {
  if (action->sa_flags & SA_SIGINFO)
    action->sa_sigaction(number, info, context);
  else
    action->sa_handler(number);
}

static void before_fatal_handler(int number, siginfo_t *info, void *context) {
  pi_write_results(PI_KILLED, endings[number]);
  call_handler(&replaced[number], number, info, context);
}

uint64_t pi_watched_signals(void) {
  uint64_t watched = 0;
  for (int number = 1; number < NSIG; number++)
    if (concerns_us(number) && pi_signal_is_watched(number))
      watched |= UINT64_C(1) << number;
  return watched;
}

void pi_precede_fatal_handlers(uint64_t watched_before) {
  for (uint64_t lost = watched_before & ~pi_watched_signals(); lost; lost &= lost - 1) {
    int number = __builtin_ctzll(lost);
    sigaction(number, NULL, &replaced[number]);
    struct sigaction ours = replaced[number];
    wrapped[number] = true;
    ours.sa_sigaction = before_fatal_handler;
    ours.sa_flags |= SA_SIGINFO | SA_ONSTACK;
    sigaction(number, &ours, NULL);
  }
}

/* The kernel has just restored the default action, and such handlers often raise the signal again.
 */
static void on_one_shot_signal(int number, siginfo_t *info, void *context) {
  struct sigaction action = replaced[number];
  pi_signal_watch(number);
  call_handler(&action, number, info, context);
}

/* Once the program's handler returns, abort kills with no word to ours. */
static void around_abort_handler(int number, siginfo_t *info, void *context) {
  call_handler(&replaced[number], number, info, context);
  pi_write_results(PI_KILLED, endings[number]);
}

static bool is_ours(const struct sigaction *action) {
  return action->sa_sigaction == on_fatal_signal || action->sa_sigaction == on_one_shot_signal ||
         action->sa_sigaction == before_fatal_handler ||
         action->sa_sigaction == around_abort_handler;
}

void pi_signal_watch(int number) {
  int error_number = errno;
  struct sigaction action;
  /* Process 1 is not killed by signals with the default action. */
  if (concerns_us(number) && pi_process.id != 1 && sigaction(number, NULL, &action) == 0 &&
      !is_ours(&action)) {
    struct sigaction ours = action;
    bool wraps = action.sa_handler != SIG_IGN && !wrapped[number];
    if (action.sa_handler == SIG_DFL) {
      ours = (struct sigaction){.sa_sigaction = on_fatal_signal, .sa_flags = SA_ONSTACK};
      sigfillset(&ours.sa_mask);
    } else if (wraps && (action.sa_flags & SA_RESETHAND)) {
      ours.sa_sigaction = on_one_shot_signal;
    } else if (wraps && number == SIGABRT) {
      ours.sa_sigaction = around_abort_handler;
    }
    if (ours.sa_handler != action.sa_handler && pi_process_is_ours()) {
      replaced[number] = action;
      wrapped[number] = action.sa_handler != SIG_DFL;
      ours.sa_flags |= SA_SIGINFO;
      sigaction(number, &ours, NULL);
    }
  }
  errno = error_number;
}

void pi_signal_step_aside(int number) {
  struct sigaction action;
  if (concerns_us(number) && sigaction(number, NULL, &action) == 0 && is_ours(&action)) {
    sigaction(number, &replaced[number], NULL);
    wrapped[number] = false;
  }
}

void pi_signals_start(void) {
  __atomic_store_n(&started, true, __ATOMIC_RELAXED);
  for (int number = 1; number < NSIG; number++)
    pi_signal_watch(number);
  /* This thread may overflow its stack before it reaches a probe. */
  pi_signal_stack_install();
}
