/* What the writer of results, a fork and a flood of messages must not disturb. */
#include "papiinstr.h"
#include "testsuite/lib/workload.h"

#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>

#define UNSEEN __attribute__((no_instrument_function))

enum {
  THREADS = 8,
  FORKS = 50,
};

static atomic_long begun, done;
static atomic_bool may_stop;
static sem_t arrived;

static void step(void) {
  spin(1);
}

UNSEEN static struct rusage usage(void) {
  struct rusage now;
  getrusage(RUSAGE_THREAD, &now);
  return now;
}

UNSEEN static void *take_snapshots(void *unused) {
  sem_wait(&arrived);
  for (int i = 0; i < 20; i++)
    papiinstr_snapshot("");
  may_stop = 1;
  return unused;
}

/* It never blocks, but for the writer. */
static void until_copied_often(void) {
  sem_post(&arrived);
  while (!may_stop)
    step();
}

UNSEEN static void hold(void) {
  pthread_t thread;
  pthread_create(&thread, NULL, take_snapshots, NULL);
  long before = usage().ru_nivcsw;
  until_copied_often();
  printf("%ld\n", usage().ru_nivcsw - before);
  pthread_join(thread, NULL);
}

UNSEEN static void stop_here(int number) {
  (void)number;
  sem_post(&arrived);
  for (;;)
    pause();
}

UNSEEN static void *step_for_ever(void *unused) {
  for (long turn = 0;; turn++) {
    if (turn == 1000)
      sem_post(&arrived);
    begun++;
    step();
    done++;
  }
  return unused;
}

/* Nearly all of these threads' time is in probes, so that is where most of them stay. */
UNSEEN static void stop_threads(void) {
  signal(SIGUSR1, stop_here);
  for (int i = 0; i < THREADS; i++) {
    pthread_t thread;
    pthread_create(&thread, NULL, step_for_ever, NULL);
    sem_wait(&arrived);
    pthread_kill(thread, SIGUSR1);
    sem_wait(&arrived);
  }
  printf("%ld %ld\n", done, begun);
}

UNSEEN static void mark_region(const char *prefix, long number) {
  char name[32];
  snprintf(name, sizeof name, "%s%ld", prefix, number);
  papiinstr_begin(name);
  papiinstr_end(name);
}

UNSEEN static void *name_regions(void *unused) {
  for (; !may_stop && done < 20000; done++)
    mark_region("parent", done);
  return unused;
}

UNSEEN static void fork_beside_new_regions(void) {
  mark_region("first", 0);
  pthread_t thread;
  pthread_create(&thread, NULL, name_regions, NULL);
  for (int i = 0; i < FORKS; i++) {
    if (fork() == 0) {
      mark_region("child", 0);
      mark_region("parent", done); /* the one that may be half made */
      exit(0);
    }
  }
  may_stop = 1;
  pthread_join(thread, NULL);
  while (wait(NULL) > 0)
    continue;
}

static void work(struct pages *pages) {
  touch(pages);
}

static void init(void) {
  struct pages pages = fresh_pages(1000);
  if (fork() == 0) {
    touch_next(&pages, 500);
    pages.size = 10 * pages.step;
    work(&pages);
    exit(0);
  }
}

UNSEEN static void misuse_regions(void) {
  for (long i = 0; i < 2000; i++) {
    char name[32];
    snprintf(name, sizeof name, "never begun %ld", i);
    papiinstr_end(name);
  }
  papiinstr_begin("never ended");
  setrlimit(RLIMIT_FSIZE, &(struct rlimit){0, 0});
}

UNSEEN int main(int argc, char **argv) {
  static const struct {
    const char *name;
    void (*run)(void);
  } ways[] = {{"hold", hold},
              {"stop", stop_threads},
              {"regions", fork_beside_new_regions},
              {"init", init},
              {"misuse", misuse_regions}};
  sem_init(&arrived, 0, 0);
  for (size_t i = 0; argc > 1 && i < sizeof ways / sizeof *ways; i++)
    if (strcmp(argv[1], ways[i].name) == 0)
      ways[i].run();
  wait(NULL);
}
