/* Functions that mostly wait, and two that mostly work. Prints each one's nanoseconds for a call.
 */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define UNSEEN __attribute__((no_instrument_function))
#define MEASURED __attribute__((noipa)) static

enum {
  CALLS = 500000,
  TABLE_SIZE = 1 << 25, /* 256 MiB, more than any cache */
};

static uint64_t *table;

UNSEEN static inline uint64_t square_often(uint64_t value, int times) {
#pragma GCC unroll 300
  for (int i = 0; i < times; i++) {
    value *= value;
    __asm__("" : "+r"(value));
  }
  return value;
}

MEASURED uint64_t chain_of_20_multiplies(uint64_t value) {
  return square_often(value, 20);
}

MEASURED uint64_t chain_of_300_multiplies(uint64_t value) {
  return square_often(value, 300);
}

MEASURED uint64_t one_cache_miss(uint64_t value) {
  return table[value % TABLE_SIZE];
}

/* The next call does not wait for this one's load, so their misses overlap. */
MEASURED uint64_t one_independent_miss(uint64_t value) {
  static uint64_t sum;
  sum += table[value % TABLE_SIZE];
  __asm__("" : : "m"(sum));
  return value * 6364136223846793005U + 1;
}

MEASURED uint64_t malloc_and_free(uint64_t value) {
  void *volatile block = malloc(40);
  free(block);
  return value;
}

MEASURED uint64_t format_a_number(uint64_t value) {
  char text[8];
  return value + (uint64_t)snprintf(text, sizeof text, "%u", (unsigned)value % 256);
}

UNSEEN static void time_calls(const char *name, uint64_t (*function)(uint64_t)) {
  struct timespec start, end;
  uint64_t value = 3;
  clock_gettime(CLOCK_MONOTONIC, &start);
  for (int i = 0; i < CALLS; i++)
    value = function(value);
  clock_gettime(CLOCK_MONOTONIC, &end);
  printf("%s %.1f\n", name,
         ((double)(end.tv_sec - start.tv_sec) * 1e9 + (double)(end.tv_nsec - start.tv_nsec)) /
             CALLS);
}

#define TIME(function) time_calls(#function, function)

UNSEEN int main(void) {
  table = malloc(TABLE_SIZE * sizeof *table);
  if (!table)
    return 1;
  for (uint64_t i = 0; i < TABLE_SIZE; i++)
    table[i] = i * 6364136223846793005U + 1;
  TIME(malloc_and_free);
  TIME(format_a_number);
  TIME(chain_of_20_multiplies);
  TIME(chain_of_300_multiplies);
  TIME(one_cache_miss);
  TIME(one_independent_miss);
}
