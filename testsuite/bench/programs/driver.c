/* PROGRAM THREADS SIZE: runs the workload on each of THREADS threads, and prints its checksum. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

enum {
  MOST_THREADS = 64
};

long workload(int size);

static int size;

static void *run(void *checksum) {
  *(long *)checksum = workload(size);
  return NULL;
}

int main(int argc, char **argv) {
  long count = argc == 3 ? strtol(argv[1], NULL, 10) : 0;
  if (count < 1 || count > MOST_THREADS)
    return 2;
  size = (int)strtol(argv[2], NULL, 10);
  pthread_t threads[MOST_THREADS];
  long checksums[MOST_THREADS];
  for (long i = 1; i < count; i++)
    pthread_create(&threads[i], NULL, run, &checksums[i]);
  run(&checksums[0]);
  for (long i = 1; i < count; i++)
    pthread_join(threads[i], NULL);
  printf("%ld\n", checksums[0]);
}
