/* Prints what the runtime must leave alone, and then takes away what it might rely on. */
#include <errno.h>
#include <fcntl.h>
#include <fenv.h>
#include <locale.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static void first_call(void) {}

static void *report(void *unused) {
  errno = EDOM;
  feraiseexcept(FE_OVERFLOW);
  first_call();
  int error_number = errno, flags = fetestexcept(FE_ALL_EXCEPT);
  sigset_t mask;
  pthread_sigmask(SIG_BLOCK, NULL, &mask);
  printf("%d %d %d %d %d\n", error_number, flags, fegetround(), open("/dev/null", O_RDONLY),
         sigisemptyset(&mask));
  return unused;
}

static void last_call(void) {}

int main(void) {
  printf("%d %d\n", errno, fetestexcept(FE_ALL_EXCEPT));
  fesetround(FE_UPWARD);
  report(NULL);
  pthread_t thread;
  pthread_create(&thread, NULL, report, NULL);
  pthread_join(thread, NULL);
  feclearexcept(FE_ALL_EXCEPT);
  feenableexcept(FE_INEXACT);
  setlocale(LC_ALL, "C.UTF-8");
  for (int descriptor = STDERR_FILENO; descriptor < 2048; descriptor++)
    close(descriptor);
  printf("%d\n", open("data", O_WRONLY | O_CREAT | O_TRUNC, 0666));
  last_call();
  return chdir("/");
}
