/* depth DEPTH TIMES: recurses DEPTH deep, TIMES times. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

static volatile long sink;

static void descend(long depth) {
  if (depth > 1)
    descend(depth - 1);
  sink = depth;
}

int main(int argc, char **argv) {
  for (long times = strtol(argv[argc - 1], NULL, 10); times; times--)
    descend(strtol(argv[argc - 2], NULL, 10));
  struct rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  printf("kilobytes: %ld\n", usage.ru_maxrss);
}
