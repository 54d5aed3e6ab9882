/* Stands for a prebuilt crash reporter, which passes a fault on to the action that it replaced. */
#include <signal.h>
#include <stddef.h>

static struct sigaction replaced;

static void report(int number, siginfo_t *info, void *context) {
  if (replaced.sa_flags & SA_SIGINFO)
    replaced.sa_sigaction(number, info, context);
  else
    sigaction(number, &replaced, NULL);
}

__attribute__((constructor)) static void install(void) {
  sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = report, .sa_flags = SA_SIGINFO},
            &replaced);
}
