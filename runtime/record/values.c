#include "runtime/record/values.h"

#include "runtime/base/message.h"
#include "runtime/record/reading.h"

struct pi_value *pi_add_value(struct pi_thread *thread, const struct pi_site *site, uint64_t key) {
  struct pi_value *value =
      key == PI_NO_VALUE ? NULL : pi_table_find(&thread->values, site, PI_OTHER_VALUES);
  if (value)
    return value;
  struct pi_overhead overhead;
  pi_overhead_begin(thread, &overhead);
  struct pi_thread_site *here = pi_table_find(&thread->sites, site, 0);
  if (key != PI_NO_VALUE && here->value_count++ == PI_MOST_VALUES) {
    pi_warn("%s had more than %d different values; the rest are summed in the row \"other\"",
            site->description.name, PI_MOST_VALUES);
    key = PI_OTHER_VALUES;
  }
  value = pi_table_get(&thread->values, &thread->arena, site, key,
                       sizeof *value + pi_measure_count() * sizeof *value->figures);
  if (!value)
    pi_warn_out_of_memory();
  pi_overhead_end(thread, &overhead);
  return value;
}
