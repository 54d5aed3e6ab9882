/* Does what its arguments say, so that each phase has known calls and page faults.
 *
 *   work=CALLS,FAULTS   that many calls of work() from serve(), with that many faults each
 *   other=CALLS         calls of other() from main
 *   nap=MILLISECONDS    one call of nap()
 *   label=TEXT          a snapshot
 *   steps=COUNT,TEXT    so many times: one call of work(), and a snapshot
 *   inside=TEXT         a snapshot inside a region
 *   thread              the next step runs on a thread of its own
 *   fork                the rest, up to `join`, runs in a child
 *   setuid */
#include "papiinstr.h"
#include "testsuite/lib/workload.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>

static __attribute__((noinline)) void work(const struct pages *pages) {
  touch(pages);
}

static __attribute__((noinline)) void serve(int calls, int faults) {
  for (int i = 0; i < calls; i++) {
    struct pages pages = fresh_pages((size_t)faults);
    work(&pages);
  }
}

static __attribute__((noinline)) void other(void) {
  __asm__ volatile("");
}

static __attribute__((noinline)) void nap(long milliseconds) {
  nanosleep(&(struct timespec){milliseconds / 1000, milliseconds % 1000 * 1000000}, NULL);
}

static void *take_step(void *argument) {
  const char *step = argument, *value = strchr(step, '=') + 1;
  char *rest;
  int number = (int)strtol(value, &rest, 10);
  if (strncmp(step, "work=", 5) == 0)
    serve(number, (int)strtol(rest + 1, NULL, 10));
  else if (strncmp(step, "nap=", 4) == 0)
    nap(number);
  else if (strncmp(step, "label=", 6) == 0)
    papiinstr_snapshot(value);
  if (strncmp(step, "inside=", 7) == 0) {
    papiinstr_begin("inside");
    other();
    papiinstr_snapshot(value);
    papiinstr_end("inside");
  }
  for (int i = 0; i < number && strncmp(step, "other=", 6) == 0; i++)
    other();
  for (int i = 0; i < number && strncmp(step, "steps=", 6) == 0; i++) {
    serve(1, 0);
    papiinstr_snapshot(rest + 1);
  }
  return NULL;
}

int main(int argc, char **argv) {
  for (int i = 1; i < argc && strcmp(argv[i], "join") != 0; i++) {
    pthread_t thread;
    if (strcmp(argv[i], "thread") == 0) {
      if (pthread_create(&thread, NULL, take_step, argv[++i]) || pthread_join(thread, NULL))
        return 1;
    } else if (strcmp(argv[i], "setuid") == 0) {
      if (setuid(65534) != 0)
        return 1;
    } else if (strcmp(argv[i], "fork") != 0) {
      take_step(argv[i]);
    } else if (fork()) {
      wait(NULL);
      while (strcmp(argv[i], "join") != 0)
        i++;
    }
  }
  return 0;
}
