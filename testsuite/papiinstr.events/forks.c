/* The parent faults on 10 pages before and after a child that faults on 300. */
#include "testsuite/lib/workload.h"

#include <sys/wait.h>

__attribute__((noipa)) static void faults(const struct pages *pages) {
  touch(pages);
}

static void work(size_t count) {
  struct pages pages = fresh_pages(count);
  faults(&pages);
}

int main(void) {
  work(10);
  if (fork() == 0) {
    work(300);
    return 0;
  }
  int status;
  wait(&status);
  work(10);
  return status != 0;
}
