/* by=: a site's figures for each value, on one thread. */
#ifndef PAPIINSTR_RUNTIME_RECORD_VALUES_H
#define PAPIINSTR_RUNTIME_RECORD_VALUES_H

#include "runtime/record/saving.h"

enum {
  PI_MOST_VALUES = 4096 /* for each site and thread */
};

/* The key of the values past that limit. */
#define PI_OTHER_VALUES (PI_NO_VALUE + 1)

/* Owner: the site; key: the value. */
struct pi_value {
  struct pi_entry entry;
  uint64_t calls, items;
  struct pi_durations durations;
  struct pi_figure figures[];
};

/* For a new value, and for any while the thread is being copied. */
struct pi_value *pi_add_value(struct pi_thread *thread, const struct pi_site *site, uint64_t key);

/* Null if memory ran out. */
PI_INLINE struct pi_value *pi_count_value(struct pi_thread *thread, const struct pi_site *site,
                                          const struct pi_token *token) {
  struct pi_value *value = pi_table_find(&thread->values, site, token->value);
  if (PI_UNLIKELY(!value || pi_is_being_copied(thread)) &&
      !(value = pi_add_value(thread, site, token->value)))
    return NULL;
  value->calls++;
  value->items += token->items;
  return value;
}

#endif
