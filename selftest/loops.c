/* papiinstr-loops LOOP: calls one function whose cost is known, and prints that cost for one call.
 * It is compiled with the plugin, which probes the functions named probed_*. */
#include <sched.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#define WHOLE_CALL static __attribute__((noipa))

enum {
  ROUNDS = 21,
  CALLS = 50, /* in a round */
  SHORT_TURNS = 50,
  LONG_TURNS = 1000000,
  PAGES = 100,
  MULTIPLICATIONS = 1000,
  SLEEP_US = 200000,
};

static int64_t now_ns(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000000000 + now.tv_nsec;
}

/* Over all rounds, this visits every kind of core that the process may use. */
static void move_for(unsigned round) {
  static cpu_set_t allowed;
  if (round == 0 && sched_getaffinity(0, sizeof allowed, &allowed) != 0)
    return;
  int place = (CPU_COUNT(&allowed) - 1) * (int)round / (ROUNDS - 1);
  for (unsigned cpu = 0; cpu < CPU_SETSIZE; cpu++)
    if (CPU_ISSET(cpu, &allowed) && place-- == 0) {
      cpu_set_t one = {0};
      CPU_SET(cpu, &one);
      sched_setaffinity(0, sizeof one, &one);
    }
}

/* Two instructions for each turn, one of them a branch. */
WHOLE_CALL void probed_spin(unsigned long turns) {
#ifdef __aarch64__
  __asm__ volatile("1: subs %0, %0, 1; b.ne 1b" : "+r"(turns)::"cc");
#else
  __asm__ volatile("1: sub $1, %0; jne 1b" : "+r"(turns)::"cc");
#endif
}

static int64_t spin(unsigned long turns, unsigned calls) {
  for (unsigned round = 0; round < ROUNDS; round++) {
    move_for(round);
    for (unsigned call = 0; call < calls; call++)
      probed_spin(turns);
  }
  return (int64_t)turns;
}

WHOLE_CALL void probed_touch(volatile char *start, size_t page_size) {
  for (size_t page = 0; page < PAGES; page++)
    start[page * page_size] = 1;
}

static int64_t fault(void) {
  size_t page_size = (size_t)sysconf(_SC_PAGESIZE), size = PAGES * page_size;
  for (unsigned round = 0; round < ROUNDS; round++) {
    char *start = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED)
      exit(1);
    madvise(start, size, MADV_NOHUGEPAGE);
    probed_touch(start, page_size);
    munmap(start, size);
  }
  return PAGES;
}

static inline __attribute__((always_inline)) uint64_t multiply(uint64_t value) {
  for (unsigned i = 0; i < MULTIPLICATIONS; i++) {
    value *= value;
    __asm__("" : "+r"(value));
  }
  return value;
}

WHOLE_CALL uint64_t probed_multiply(uint64_t value) {
  return multiply(value);
}

WHOLE_CALL uint64_t plain_multiply(uint64_t value) {
  return multiply(value);
}

static int by_size(const void *a, const void *b) {
  return (*(const int64_t *)a > *(const int64_t *)b) - (*(const int64_t *)a < *(const int64_t *)b);
}

/* Plain and probed rounds alternate, so that both see the same clock rate. */
static int64_t latency(void) {
  int64_t plain_ns[ROUNDS];
  uint64_t value = 3;
  for (unsigned round = 0; round < ROUNDS; round++) {
    plain_ns[round] = -now_ns();
    for (unsigned call = 0; call < CALLS; call++)
      value = plain_multiply(value);
    plain_ns[round] += now_ns();
    for (unsigned call = 0; call < CALLS; call++)
      value = probed_multiply(value);
  }
  qsort(plain_ns, ROUNDS, sizeof *plain_ns, by_size);
  return plain_ns[ROUNDS / 2] / CALLS;
}

/* A timer that stops while the CPU is idle would come out short. */
WHOLE_CALL int64_t probed_sleep(void) {
  int64_t start = now_ns();
  usleep(SLEEP_US);
  return now_ns() - start;
}

static int64_t run(const char *loop) {
  if (strcmp(loop, "short") == 0)
    return spin(SHORT_TURNS, CALLS);
  if (strcmp(loop, "long") == 0)
    return spin(LONG_TURNS, 1);
  if (strcmp(loop, "pages") == 0)
    return fault();
  return strcmp(loop, "sleep") == 0 ? probed_sleep() : latency();
}

int main(int argc, char **argv) {
  if (argc != 2) {
    fputs("This program is part of `papiinstr selftest`.\n", stderr);
    return 2;
  }
  printf("%lld\n", (long long)run(argv[1]));
  return 0;
}
