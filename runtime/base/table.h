/* The runtime's one hash table: entries found by an owner and a number. It only grows. */
#ifndef PAPIINSTR_RUNTIME_BASE_TABLE_H
#define PAPIINSTR_RUNTIME_BASE_TABLE_H

#include "common/arena.h"
#include "runtime/base/machine.h"

#include <stdbool.h>

/* The first member of whatever a table holds. */
struct pi_entry {
  const void *owner; /* never null */
  uint64_t key;
  uint64_t hash;
  struct pi_entry *older; /* the entry added before this one */
};

/* Open addressing, at most a quarter full, so that a probe's lookup nearly always ends at the
 * first cell. Free cells point to pi_no_entry, which saves that lookup a test for null. */
struct pi_table {
  struct pi_entry **cells;
  size_t shift, mask, count;
  struct pi_entry *newest;
};

PI_SHARED struct pi_entry pi_no_entry;
PI_SHARED struct pi_entry *pi_no_cells[2];
#define PI_EMPTY_TABLE                                                                             \
  { .cells = pi_no_cells, .shift = 63, .mask = 1 }

PI_INLINE uint64_t pi_hash_number(uint64_t number) {
  return number * UINT64_C(0x9e3779b97f4a7c15);
}

/* One to one, and leaves no pattern among the results for consecutive numbers. */
PI_INLINE uint64_t pi_scramble(uint64_t number) {
  for (int round = 0; round < 3; round++) {
    number = pi_hash_number(number);
    number ^= number >> 29;
  }
  return number;
}

PI_INLINE uint64_t pi_hash(const void *owner, uint64_t key) {
  /* The shift keeps two pointers from nearby memory from cancelling each other. */
  return pi_hash_number(key + ((uint64_t)(uintptr_t)owner << 22));
}

/* With a null owner, the hash alone tells entries apart; it is then not 0. */
PI_INLINE void *pi_table_search(const struct pi_table *table, uint64_t hash, const void *owner,
                                uint64_t key) {
  size_t cell = hash >> table->shift;
  struct pi_entry *entry = table->cells[cell];
  while (PI_UNLIKELY(owner ? entry->owner != owner || entry->key != key : entry->hash != hash)) {
    if (entry == &pi_no_entry)
      return NULL;
    cell = (cell + 1) & table->mask;
    entry = table->cells[cell];
  }
  if (!entry)
    __builtin_unreachable();
  return entry;
}

PI_INLINE void *pi_table_find(const struct pi_table *table, const void *owner, uint64_t key) {
  if (!owner)
    __builtin_unreachable();
  return pi_table_search(table, pi_hash(owner, key), owner, key);
}

/* Adds `entry`, which is new to the table and has all but `older` set. False if memory ran out. */
bool pi_table_add(struct pi_table *table, struct pi_arena *arena, struct pi_entry *entry);

/* For a table whose last addition may never finish, as after fork. False if memory ran out. */
bool pi_table_mend(struct pi_table *table, struct pi_arena *arena);

/* Finds the entry, or adds a zeroed one of `size` bytes. Null if memory ran out. */
void *pi_table_get(struct pi_table *table, struct pi_arena *arena, const void *owner, uint64_t key,
                   size_t size);

/* An entry that is found by an owner and a text. */
struct pi_named {
  struct pi_entry entry;
  const char *text;
};

void *pi_table_find_named(const struct pi_table *table, const void *owner, const char *text);
/* As pi_table_get. `text` must outlive the table. */
void *pi_table_get_named(struct pi_table *table, struct pi_arena *arena, const void *owner,
                         const char *text, size_t size);

/* Memory whose pages are already mapped, so that a probe that uses it later takes no fault. */
void *pi_alloc_touched(struct pi_arena *arena, size_t size);

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are declared here */
#define PI_FOR_EACH(type, item, table)                                                             \
  for (type *item = (type *)(table)->newest; item; item = (type *)((struct pi_entry *)item)->older)
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
