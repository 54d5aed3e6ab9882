/* whole PAGES TURNS: does that much work in the main thread, in a second thread and in a child.
 * With -DCALIPER, the main thread's share is two executions of a caliper. */
#include "testsuite/lib/workload.h"

#include <pthread.h>
#include <sys/wait.h>

#ifdef CALIPER
#include <papiinstr.h>
#else
#define start_caliper() (void)0
#define end_caliper() (void)0
#endif

static unsigned long page_count, turns;

__attribute__((noipa)) static void work(const struct pages *pages, unsigned long count) {
  touch(pages);
  spin(count);
}

static void *share(void *unused) {
  struct pages pages = fresh_pages(page_count);
  work(&pages, turns);
  return unused;
}

int main(int argc, char **argv) {
  if (argc != 3)
    return 2;
  page_count = strtoul(argv[1], NULL, 10);
  turns = strtoul(argv[2], NULL, 10);
  for (int i = 0; i < 2; i++) {
    struct pages pages = fresh_pages(page_count / 2);
    start_caliper();
    work(&pages, turns / 2);
    end_caliper();
  }
  pthread_t thread;
  pthread_create(&thread, NULL, share, NULL);
  pthread_join(thread, NULL);
  if (fork() == 0) {
    share(NULL);
    return 0;
  }
  return wait(NULL) < 0;
}
