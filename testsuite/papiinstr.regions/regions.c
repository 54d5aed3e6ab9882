/* Uses regions in the way that its argument names. It is C and C++. */
#include "papiinstr.h"
#include "testsuite/lib/workload.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>

static void fault(size_t count) {
  struct pages pages = fresh_pages(count);
  touch(&pages);
}

static void nested(void) {
  char name[16];
  papiinstr_begin("outer");
  fault(5);
  for (int turn = 0; turn < 4; turn++) {
    snprintf(name, sizeof name, "part %d", turn % 2);
    papiinstr_begin(name);
    fault(10);
    papiinstr_end(name);
  }
  papiinstr_end("outer");
  start_caliper();
  fault(7);
  end_caliper();
  papiinstr_begin("=1,\"2\"\n");
  papiinstr_end("=1,\"2\"\n");
}

static void forgetful(void) {
  papiinstr_begin("forgotten");
  fault(1);
}

static void misuse(void) {
  for (int turn = 0; turn < 3; turn++) {
    papiinstr_begin("sound");
    papiinstr_end("stray");
    forgetful();
    fault(10);
    papiinstr_end("sound");
  }
}

static void *worker(void *unused) {
  for (int turn = 0; turn < 1000; turn++) {
    papiinstr_begin("shared");
    papiinstr_end("shared");
  }
  return unused;
}

static void threads(void) {
  pthread_t workers[4];
  for (int i = 0; i < 4; i++)
    pthread_create(&workers[i], NULL, worker, NULL);
  for (int i = 0; i < 4; i++)
    pthread_join(workers[i], NULL);
}

int main(int argc, char **argv) {
  char warm[16];
  snprintf(warm, sizeof warm, "part %d", argc);
  fault(1);
  if (strcmp(argv[argc - 1], "nested") == 0)
    nested();
  else if (strcmp(argv[argc - 1], "misuse") == 0)
    misuse();
  else if (strcmp(argv[argc - 1], "threads") == 0)
    threads();
  else
    papiinstr_begin("open at exit");
}
