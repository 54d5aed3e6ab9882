/* An event loop in the style of a cache server, with its clients built in. It runs until it is
 * stopped, or for as many requests as its argument says. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>

enum command {
  GET,
  SET,
  SCAN
};

enum {
  KEYS = 1 << 14,
  MOST_READY = 16,
  SCANNED = 2000,
  LOGGED_BYTES = 1 << 20,
  SETS_IN_LOG = 100,
};

static uint64_t values[KEYS], random_state = 1;

static uint64_t next_random(void) {
  random_state = random_state * 6364136223846793005U + 1442695040888963407U;
  return random_state >> 33;
}

/* Three polls in four find nothing, and then nap. */
static int poll_clients(enum command ready[MOST_READY]) {
  int count = next_random() % 4 ? 0 : 1 + (int)(next_random() % MOST_READY);
  for (int i = 0; i < count; i++) {
    uint64_t kind = next_random() % 20;
    ready[i] = kind == 0 ? SCAN : kind < 5 ? SET : GET;
  }
  if (!count)
    nanosleep(&(struct timespec){.tv_nsec = 20000}, NULL);
  return count;
}

/* Stands for writing a log out now and then, through a buffer of fresh pages. */
static void flush_log(void) {
  char *buffer =
      mmap(NULL, LOGGED_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (buffer == MAP_FAILED)
    abort();
  memset(buffer, 1, LOGGED_BYTES);
  munmap(buffer, LOGGED_BYTES);
}

static uint64_t handle(enum command command) {
  static unsigned sets;
  uint64_t key = next_random() % KEYS, sum = values[key];
  if (command == SET)
    values[key] = key;
  if (command == SET && ++sets % SETS_IN_LOG == 0)
    flush_log();
  for (uint64_t i = 0; command == SCAN && i < SCANNED; i++)
    sum += values[(key + i) % KEYS];
  return sum;
}

int main(int argc, char **argv) {
  long long most = argc > 1 ? strtoll(argv[1], NULL, 10) : -1;
  uint64_t sum = 0;
  for (long long served = 0; most < 0 || served < most;) {
    enum command ready[MOST_READY];
    int count = poll_clients(ready);
    for (int i = 0; i < count; i++, served++)
      sum += handle(ready[i]);
  }
  printf("checksum %llu\n", (unsigned long long)sum);
  return 0;
}
