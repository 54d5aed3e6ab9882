#include "runtime/base/sort.h"

static void merge(void **from, void **to, size_t start, size_t middle, size_t end,
                  pi_comes_first *comes_first) {
  size_t left = start, right = middle;
  for (size_t at = start; at < end; at++) {
    bool takes_right = left == middle || (right < end && comes_first(from[right], from[left]));
    to[at] = from[takes_right ? right++ : left++];
  }
}

static size_t at_most(size_t value, size_t limit) {
  return value < limit ? value : limit;
}

void **pi_sorted_entries(const struct pi_table *table, struct pi_arena *arena,
                         pi_comes_first *comes_first) {
  size_t count = table->count, at = count;
  void **items = PI_NEW(arena, void *, count);
  PI_FOR_EACH(struct pi_entry, entry, table) {
    items[--at] = entry;
  }
  size_t ordered = 1;
  while (comes_first && ordered < count && !comes_first(items[ordered], items[ordered - 1]))
    ordered++;
  if (!comes_first || ordered >= count)
    return items;
  void **spare = PI_NEW(arena, void *, count);
  for (size_t run = 1; run < count; run *= 2) {
    for (size_t start = 0; start < count; start += 2 * run)
      merge(items, spare, start, at_most(start + run, count), at_most(start + 2 * run, count),
            comes_first);
    void **merged = spare;
    spare = items;
    items = merged;
  }
  return items;
}
