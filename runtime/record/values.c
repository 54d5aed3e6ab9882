#include "runtime/record/values.h"

#include "runtime/base/message.h"
#include "runtime/record/reading.h"

static struct pi_value *new_value(struct pi_thread *thread, const struct pi_site *site,
                                  uint64_t key) {
  struct pi_thread_site *here = pi_table_find(&thread->sites, site, 0);
  if (key != PI_NO_VALUE && here->value_count++ == PI_MOST_VALUES) {
    pi_warn("%s had more than %d different values; the rest are summed in the row \"other\"",
            site->description.name, PI_MOST_VALUES);
    key = PI_OTHER_VALUES;
  }
  struct pi_value *value =
      pi_table_get(&thread->values, &thread->arena, site, key,
                   sizeof *value + pi_measure_count() * sizeof *value->figures);
  if (!value)
    pi_warn_out_of_memory();
  return value;
}

struct pi_value *pi_add_value(struct pi_thread *thread, const struct pi_site *site, uint64_t key) {
  struct pi_value *value = pi_table_find(&thread->values, site, key);
  if (!value && key != PI_NO_VALUE)
    value = pi_table_find(&thread->values, site, PI_OTHER_VALUES);
  if (value && !pi_is_being_copied(thread))
    return value;
  struct pi_overhead overhead;
  pi_overhead_begin(thread, &overhead);
  value = value ? value : new_value(thread, site, key);
  pi_save_before_change(thread, PI_VALUE_ENTRY, value);
  pi_overhead_end(thread, &overhead);
  return value;
}
