/* Stands in for the runtime, with every gate closed but to each fourth call. At exit it prints how
 * many calls were counted and how many reached the hooks, which must nest. */
#include "common/abi.h"

#include <stdio.h>
#include <stdlib.h>

enum {
  MOST_OPEN = 1000
};

static struct pi_token tokens[MOST_OPEN];
static unsigned long entered, open_calls;

static struct pi_token *enter(struct pi_slot *slot, uintptr_t stack) {
  (void)slot;
  (void)stack;
  entered++;
  tokens[open_calls].close_first = open_calls > MOST_OPEN / 2;
  return &tokens[open_calls++];
}

static void leave(struct pi_token *token) {
  if (token != &tokens[--open_calls])
    abort();
}

static void report(struct pi_unit *unit) {
  unsigned long counted = 0;
  for (uint64_t i = 0; i < unit->counter_count; i++)
    counted += unit->counters[i];
  printf("counted %lu entered %lu open %lu\n", counted, entered, open_calls);
}

void papiinstr_register(struct pi_unit *unit) {
  unit->hooks.enter = enter;
  unit->hooks.leave = leave;
  unit->hooks.unload = report;
  for (uint64_t i = 0; i < unit->slot_count; i++)
    unit->slots[i].skip_mask = 3;
}
