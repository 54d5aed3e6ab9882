/* Calls that each depend on the one before. Every piece of work is there four times: plain, between
 * readings by hand, instrumented, and as a region. They take turns, so that all see the same caches
 * and clock speed. Prints the nanoseconds for a call of the first two. */
#include "papiinstr.h"
#include "testsuite/bench/timing.h"

#include <stdio.h>

enum {
  ROUNDS = 21,
  CALLS = 4000,
  WARM_UPS = 8,
  TABLE_SIZE = 1 << 25, /* 256 MiB, more than any cache */
};

static uint64_t *table;
static uint64_t ticks_by_hand;

/* Goes through all of the table's places before it repeats one. */
HELPER uint64_t next_place(uint64_t place) {
  return place * 6364136223846793005U + 1;
}

HELPER uint64_t miss(uint64_t place) {
  return table[place % TABLE_SIZE];
}

/* The next call does not wait for this load, so their misses overlap in the plain build. */
HELPER uint64_t miss_in_passing(uint64_t place) {
  opaque(miss(place));
  return next_place(place);
}

HELPER uint64_t allocate(uint64_t value) {
  uint64_t zero = opaque(0);
  void *block = malloc(40 + (value & zero));
  value += opaque((uintptr_t)block) & zero;
  free(block);
  return value;
}

HELPER uint64_t format(uint64_t value) {
  char text[8];
  uint64_t zero = opaque(0);
  return value +
         ((uint64_t)snprintf(text, sizeof text, "%u", 123 + (unsigned)(value & zero)) & zero);
}

enum before_call {
  NOTHING,
  MISS_FOR_ARGUMENT,
  UNRELATED_MISS,
};

#define ALL_WORK(X)                                                                                \
  X(empty, value, NOTHING)                                                                         \
  X(multiply_8, multiply(value, 8), NOTHING)                                                       \
  X(multiply_15, multiply(value, 15), NOTHING)                                                     \
  X(multiply_30, multiply(value, 30), NOTHING)                                                     \
  X(multiply_60, multiply(value, 60), NOTHING)                                                     \
  X(multiply_300, multiply(value, 300), NOTHING)                                                   \
  X(malloc_and_free, allocate(value), NOTHING)                                                     \
  X(format_number, format(value), NOTHING)                                                         \
  X(cache_miss, miss(value), NOTHING)                                                              \
  X(after_needed_miss, multiply(value, 30), MISS_FOR_ARGUMENT)                                     \
  X(after_unrelated_miss, multiply(value, 30), UNRELATED_MISS)                                     \
  X(overlapping_miss, miss_in_passing(value), NOTHING)

#define DEFINE(name, work, before)                                                                 \
  UNSEEN MEASURED uint64_t name##_plain(uint64_t value) {                                          \
    return work;                                                                                   \
  }                                                                                                \
  UNSEEN MEASURED uint64_t name##_by_hand(uint64_t value) {                                        \
    uint64_t start = opening_reading();                                                            \
    value = opaque(value);                                                                         \
    value = opaque(work);                                                                          \
    ticks_by_hand += closing_reading() - start;                                                    \
    return value;                                                                                  \
  }                                                                                                \
  MEASURED uint64_t name(uint64_t value) {                                                         \
    return work;                                                                                   \
  }                                                                                                \
  UNSEEN MEASURED uint64_t name##_region(uint64_t value) {                                         \
    papiinstr_begin(#name "_region");                                                              \
    value = opaque(value);                                                                         \
    value = opaque(work);                                                                          \
    papiinstr_end(#name "_region");                                                                \
    return value;                                                                                  \
  }
ALL_WORK(DEFINE)

typedef uint64_t function(uint64_t value);

static struct work {
  const char *name;
  enum before_call before;
  function *plain, *by_hand, *instrumented, *region;
  double plain_ticks[ROUNDS], by_hand_ticks[ROUNDS];
} all_work[] = {
#define LIST(name, work, before)                                                                   \
  {#name, before, name##_plain, name##_by_hand, name, name##_region, {0}, {0}},
    ALL_WORK(LIST)};

UNSEEN MEASURED void call_often(function *callee, enum before_call before) {
  static uint64_t last_value, last_place = TABLE_SIZE / 2;
  uint64_t value = last_value, place = last_place;
  for (int i = 0; i < CALLS; i++) {
    if (before == MISS_FOR_ARGUMENT)
      value = miss(value);
    else if (before == UNRELATED_MISS)
      place = opaque(miss(place));
    value = callee(value);
  }
  last_value = value;
  last_place = place;
}

UNSEEN static void run_round(struct work *work, int round) {
  /* Other work has pushed the table's page tables out of the caches, and whoever went first would
   * pay for that. */
  for (int i = 0; i < WARM_UPS; i++)
    call_often(work->plain, work->before);
  uint64_t start = opening_reading();
  call_often(work->plain, NOTHING);
  work->plain_ticks[round] = (double)(closing_reading() - start);
  ticks_by_hand = 0;
  call_often(work->by_hand, work->before);
  work->by_hand_ticks[round] = (double)ticks_by_hand;
  call_often(work->instrumented, work->before);
  call_often(work->region, work->before);
}

UNSEEN int main(void) {
  double start_ns = wall_ns();
  uint64_t start_ticks = opening_reading();
  table = malloc(TABLE_SIZE * sizeof *table);
  require(table != NULL);
  for (uint64_t place = 0; place < TABLE_SIZE; place++)
    table[place] = next_place(place);
  struct work *end = all_work + sizeof all_work / sizeof *all_work;
  for (int round = 0; round < ROUNDS; round++)
    for (struct work *work = all_work; work < end; work++)
      run_round(work, round);
  double scale = (wall_ns() - start_ns) / (double)(closing_reading() - start_ticks) / CALLS;
  double readings = quantile(all_work[0].by_hand_ticks, ROUNDS, 0.5);
  for (struct work *work = all_work; work < end; work++)
    printf("%s_plain %.2f\n%s_by_hand %.2f\n", work->name,
           quantile(work->plain_ticks, ROUNDS, 0.5) * scale, work->name,
           (quantile(work->by_hand_ticks, ROUNDS, 0.5) - readings) * scale);
}
