/* For each line of its input: `work N` makes N calls, `spin` keeps a thread calling, `fork` leaves
 * the rest to a child, and `setuid`, `chroot`, `pause` and `resume` do that. Then it answers with
 * the descriptor that it would get next. */
#include "papiinstr.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static __attribute__((noinline)) void work(void) {
  __asm__ volatile("");
}

static __attribute__((noinline)) void doze(void) {
  usleep(2000);
}

static void *spin(void *unused) {
  pthread_setname_np(pthread_self(), "spinner");
  for (;;) {
    work();
    work();
    doze();
  }
  return unused;
}

static int obey(const char *line) {
  pthread_t thread;
  for (long calls = strncmp(line, "work ", 5) ? 0 : strtol(line + 5, NULL, 10); calls > 0; calls--)
    work();
  if (strcmp(line, "pause\n") == 0)
    papiinstr_pause();
  if (strcmp(line, "resume\n") == 0)
    papiinstr_resume();
  if (strcmp(line, "fork\n") == 0 && fork() > 0)
    exit(wait(NULL) < 0);
  return strcmp(line, "spin\n") == 0     ? pthread_create(&thread, NULL, spin, NULL)
         : strcmp(line, "setuid\n") == 0 ? setuid(65534)
         : strcmp(line, "chroot\n") == 0 ? chroot("jail")
                                         : 0;
}

int main(void) {
  for (char line[64]; fgets(line, sizeof line, stdin);) {
    if (obey(line) != 0)
      return 1;
    int next = dup(0);
    close(next);
    printf("%d\n", next);
    fflush(stdout);
  }
  return 0;
}
