#include "runtime/base/table.h"

#include <string.h>

struct pi_entry pi_no_entry;
struct pi_entry *pi_no_cells[2] = {&pi_no_entry, &pi_no_entry};

enum {
  FIRST_SHIFT = 64 - 5,
  CELLS_FOR_EACH_ENTRY = 4,
  SMALLEST_PAGE = 4096,
};

void *pi_alloc_touched(struct pi_arena *arena, size_t size) {
  volatile char *memory = pi_arena_alloc(arena, size);
  if (!memory || !size)
    return (void *)memory;
  for (size_t at = 0; at < size; at += SMALLEST_PAGE)
    memory[at] = 0;
  memory[size - 1] = 0;
  return (void *)memory;
}

static void place(struct pi_table *table, struct pi_entry *entry) {
  size_t cell = entry->hash >> table->shift;
  while (table->cells[cell] != &pi_no_entry)
    cell = (cell + 1) & table->mask;
  table->cells[cell] = entry;
}

static bool grow(struct pi_table *table, struct pi_arena *arena) {
  struct pi_table grown = {.shift = table->count ? table->shift - 1 : FIRST_SHIFT};
  grown.mask = UINT64_MAX >> grown.shift;
  grown.cells = PI_NEW(arena, struct pi_entry *, grown.mask + 1);
  if (!grown.cells)
    return false;
  for (size_t cell = 0; cell <= grown.mask; cell++)
    grown.cells[cell] = &pi_no_entry;
  for (struct pi_entry *entry = table->newest; entry; entry = entry->older)
    place(&grown, entry);
  /* In this order the table stays in bounds even if a signal handler jumps away from here. */
  table->cells = grown.cells;
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  table->mask = grown.mask;
  table->shift = grown.shift;
  return true;
}

bool pi_table_add(struct pi_table *table, struct pi_arena *arena, struct pi_entry *entry) {
  if (table->count * CELLS_FOR_EACH_ENTRY + 1 >= table->mask && !grow(table, arena))
    return false;
  entry->older = table->newest;
  table->count++;
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  table->newest = entry;
  place(table, entry);
  return true;
}

bool pi_table_mend(struct pi_table *table, struct pi_arena *arena) {
  return !table->newest || grow(table, arena);
}

/* The entry is whole before it is in the table. `text` is null unless it is a pi_named. */
static void *add_new(struct pi_table *table, struct pi_arena *arena, const void *owner,
                     uint64_t key, const char *text, size_t size) {
  struct pi_entry *entry = pi_alloc_touched(arena, size);
  if (!entry)
    return NULL;
  *entry = (struct pi_entry){.owner = owner, .key = key, .hash = pi_hash(owner, key)};
  if (text)
    ((struct pi_named *)entry)->text = text;
  return pi_table_add(table, arena, entry) ? entry : NULL;
}

void *pi_table_get(struct pi_table *table, struct pi_arena *arena, const void *owner, uint64_t key,
                   size_t size) {
  void *entry = pi_table_find(table, owner, key);
  return entry ? entry : add_new(table, arena, owner, key, NULL, size);
}

static uint64_t hash_text(const char *text) {
  uint64_t hash = 0;
  for (; *text; text++)
    hash = hash * 131 + (unsigned char)*text;
  return hash;
}

/* Texts with the same hash get keys at a fixed stride. *key ends at the first that is free. */
static struct pi_named *find_named(const struct pi_table *table, const void *owner,
                                   const char *text, uint64_t *key) {
  for (*key = hash_text(text);; *key += UINT64_C(0x5851f42d4c957f2d)) {
    struct pi_named *named = pi_table_find(table, owner, *key);
    if (!named || strcmp(named->text, text) == 0)
      return named;
  }
}

void *pi_table_find_named(const struct pi_table *table, const void *owner, const char *text) {
  uint64_t key;
  return find_named(table, owner, text, &key);
}

void *pi_table_get_named(struct pi_table *table, struct pi_arena *arena, const void *owner,
                         const char *text, size_t size) {
  uint64_t key;
  struct pi_named *named = find_named(table, owner, text, &key);
  return named ? named : add_new(table, arena, owner, key, text, size);
}
