#include "runtime/record/thread_numbers.h"

#include <stddef.h>

enum {
  MOST_CHOSEN = 2048 /* from here on, numbers are in the order of first use */
};

_Thread_local uint64_t pi_place_in_team;

/* By number: where its thread keeps it, or `fixed`; null if it is free, as all from `end` on are.
 */
static uint64_t *holders[MOST_CHOSEN], fixed, end;

static void hold(uint64_t number, uint64_t *holder) {
  holders[number] = holder;
  end = number < end ? end : number + 1;
}

void pi_number_thread(uint64_t *number, uint64_t earlier) {
  for (; !earlier && end; pi_place_in_team = 0) /* a forked child has its parent's */
    holders[--end] = NULL;
  *number = earlier;
  if (earlier >= MOST_CHOSEN)
    return;
  for (*number = 0; holders[*number];)
    ++*number;
  hold(*number, number);
}

void pi_fix_thread_number(uint64_t *number) {
  uint64_t own = *number, wanted = pi_place_in_team - 1;
  if (own >= MOST_CHOSEN)
    return;
  uint64_t *other = wanted < MOST_CHOSEN ? holders[wanted] : &fixed;
  if (other != &fixed && (!other || *other == wanted)) { /* else its word is a later thread's now */
    holders[own] = other;
    if (other)
      *other = own;
    *number = wanted;
  }
  hold(*number, &fixed);
}
