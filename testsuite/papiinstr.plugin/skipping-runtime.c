/* Stands in for the runtime, with every gate closed but to each fourth call, from the first. At
 * exit it prints how many calls were counted and how many reached the hooks, which must nest. The
 * hooks change every register that they may. */
#include "common/abi.h"
#include "common/description.h"

#include <stdio.h>
#include <stdlib.h>

enum {
  MOST_OPEN = 1000,
  SKIPS = 3,
};

static struct pi_token tokens[MOST_OPEN];
static unsigned long entered, open_calls, uncounted;
static struct pi_unit *the_unit;

static void change_registers(void) {
#if defined(__x86_64__)
  __asm__ volatile(".irp name, rax, rcx, rdx, rsi, rdi, r8, r9, r10, r11\n\t"
                   "mov $-1, %\\name\n\t.endr\n\t"
                   ".irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15\n\t"
                   "pcmpeqd %xmm\\n, %xmm\\n\n\t.endr");
#endif
}

static uint64_t *counter_of(const struct pi_slot *slot) {
  struct pi_site_description site = {0};
  const unsigned char *next = the_unit->description;
  for (const struct pi_slot *at = the_unit->slots; at <= slot; at++)
    next = pi_site_decode(next, &site);
  return the_unit->counters + site.calls_counter;
}

static struct pi_token *enter(struct pi_slot *slot, uintptr_t stack) {
  if (stack < (uintptr_t)__builtin_dwarf_cfa() || (uintptr_t)__builtin_dwarf_cfa() % 16)
    abort();
  uint64_t *counter = slot->record ? slot->record : (slot->record = counter_of(slot));
#if defined(__x86_64__)
  counter[-1] += counter[0] + SKIPS + 1;
  counter[0] = -(SKIPS + 1);
#else
  uncounted += counter[0] + SKIPS - counter[-1];
  counter[-1] = counter[0] + SKIPS;
#endif
  entered++;
  tokens[open_calls].close_first = open_calls > MOST_OPEN / 2;
  change_registers();
  return &tokens[open_calls++];
}

static void leave(struct pi_token *token) {
  if (token != &tokens[--open_calls])
    abort();
  change_registers();
}

static void report(struct pi_unit *unit) {
  unsigned long counted = -uncounted;
  for (uint64_t i = 0; i < unit->counter_count; i++)
    counted += unit->counters[i];
  printf("counted %lu entered %lu open %lu\n", counted, entered, open_calls);
}

void papiinstr_register(struct pi_unit *unit) {
  the_unit = unit;
  unit->hooks.enter = enter;
  unit->hooks.leave = leave;
  unit->hooks.unload = report;
}
