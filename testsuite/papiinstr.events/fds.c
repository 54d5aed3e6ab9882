/* Prints what it can tell of the runtime's fds. With an argument it then puts a pipe on
 * every one of them, and checks that the pipe is neither read nor closed. */
#include "testsuite/lib/workload.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>

static int taken[64], taken_count, ends[2];

__attribute__((noipa)) static void faults(const struct pages *pages) {
  touch(pages);
}

static void work(void) {
  struct pages pages = fresh_pages(40);
  errno = EDOM;
  faults(&pages);
  if (errno != EDOM)
    puts("errno changed");
}

static void find_perf_fds(void) {
  DIR *listing = opendir("/proc/self/fd");
  for (struct dirent *entry; (entry = readdir(listing));) {
    char target[64] = "";
    if (readlinkat(dirfd(listing), entry->d_name, target, sizeof target - 1) > 0 &&
        strstr(target, "perf_event"))
      taken[taken_count++] = (int)strtol(entry->d_name, NULL, 10);
  }
  closedir(listing);
}

static void *run_thread(void *takes_over) {
  work();
  find_perf_fds();
  if (pipe(ends) != 0 || write(ends[1], "precious", 8) != 8)
    abort();
  printf("pipe %d %d\n", ends[0], ends[1]);
  for (int i = 0; i < taken_count; i++) {
    if (taken[i] < 500 || !(fcntl(taken[i], F_GETFD) & FD_CLOEXEC))
      printf("%d is low or survives exec\n", taken[i]);
    if (takes_over)
      dup2(ends[0], taken[i]);
  }
  work();
  return NULL;
}

int main(int argc, char **argv) {
  pthread_t thread;
  pthread_create(&thread, NULL, run_thread, argc > 1 ? argv : NULL);
  pthread_join(thread, NULL);
  for (int i = 0, waiting = 0; argc > 1 && i < taken_count; i++)
    if (ioctl(taken[i], FIONREAD, &waiting) != 0 || waiting != 8)
      printf("%d was read or closed\n", taken[i]);
  fprintf(stderr, "found %d\n", taken_count);
  return 0;
}
