#include "runtime/record/inline_counters.h"

#include "common/graph/encoding.h"
#include "runtime/base/lock.h"
#include "runtime/base/message.h"
#include "runtime/record/claim.h"
#include "runtime/record/pieces.h"

#include <errno.h>

struct pi_inline_sums pi_stray_sums = PI_EMPTY_INLINE_SUMS;
static struct pi_arena stray_arena;
static struct pi_table offsets = PI_EMPTY_TABLE; /* of pi_unit_counts, by copy and size */

/* Shared objects read this through pi_unit.table_offset, without testing it for null. */
static uint64_t *no_counters[PI_MOST_COUNTED_UNITS + 1];
static _Thread_local uint64_t **counters_table = no_counters;

static uint64_t *new_counters(struct pi_thread *thread, const struct pi_unit_record *record) {
  struct pi_arena *arena = &thread->inline_arena;
  if (!thread->inline_counters &&
      !(thread->inline_counters = pi_arena_alloc(arena, sizeof no_counters)))
    return NULL;
  counters_table = thread->inline_counters;
  uint64_t **counters = &thread->inline_counters[record->counters_index];
  size_t size = record->counter_count * sizeof **counters;
  if (*counters)
    return *counters;
  /* Untouched pages cost nothing, but their first use would count as a function's page fault. */
  *counters = pi_measuring.width > 1 ? pi_alloc_touched(arena, size) : pi_arena_alloc(arena, size);
  return *counters;
}

static uint64_t *thread_counters(struct pi_unit *unit) {
  const struct pi_unit_record *record = unit->record;
  if (counters_table[record->counters_index] || !record->counters_index)
    return counters_table[record->counters_index];
  struct pi_thread *thread = pi_thread_get();
  if (!thread)
    return NULL;
  struct pi_own_work work;
  pi_own_work_begin(&work);
  uint64_t *counters = new_counters(thread, record);
  if (!counters)
    pi_warn_out_of_memory();
  pi_own_work_end(&work);
  return counters;
}

_Static_assert(offsetof(struct pi_piece, entry.key) == PI_PATH_RECORD_KEY &&
                   offsetof(struct pi_piece, count) == PI_PATH_RECORD_COUNT,
               "instrumented code counts in pieces");

/* Inline, a partial key counts how often a call was reached, which is no path to add to others. */
static void count_path(struct pi_piece *piece, uint64_t key) {
  if (piece && (piece->entry.key == key || !(key & PI_PATH_PARTIAL)))
    piece->count++;
}

static PI_COLD void count_stray_path(const struct pi_site *site, uint64_t key) {
  struct pi_guard guard;
  pi_lock(&guard);
  count_path(pi_get_piece(&pi_stray_sums.pieces, &stray_arena, site, key), key);
  pi_unlock(&guard);
}

static PI_COLD struct pi_piece *new_piece(struct pi_thread *thread, const struct pi_site *site,
                                          uint64_t key) {
  bool is_measured = thread->top != thread->root;
  struct pi_overhead overhead;
  int error_number = errno;
  if (is_measured)
    pi_overhead_begin(thread, &overhead);
  struct pi_piece *piece = pi_get_piece(&thread->pieces, &thread->arena, site, key);
  if (is_measured)
    pi_overhead_end(thread, &overhead);
  errno = error_number;
  return piece;
}

static void path_miss(struct pi_slot *slot, uint64_t *row, uint64_t key) {
  const struct pi_site *site = pi_slot_site(slot);
  if (!site || pi_is_paused() || pi_is_unmeasured_child())
    return;
  struct pi_thread *thread = pi_self;
  bool marked = !thread->busy;
  if (marked && !(pi_mark_busy(thread, PI_STACK_HERE()) & (PI_HELD_BY_WRITER | PI_ABANDONED))) {
    struct pi_piece *piece = pi_table_find(&thread->pieces, site, key);
    if (!piece && !(piece = pi_full_site_piece(&thread->pieces, site, key)))
      piece = new_piece(thread, site, key);
    count_path(piece, key);
    if (piece)
      __atomic_store_n(row, (uintptr_t)piece - (uintptr_t)row, __ATOMIC_RELEASE);
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    if (pi_is_paused()) /* it has just begun, and may have emptied the cache already */
      *row = 0;
  } else {
    count_stray_path(site, key);
  }
  if (marked)
    pi_release(thread);
}

void pi_choose_inline_hooks(struct pi_hooks *hooks) {
  hooks->path_miss = path_miss;
  hooks->thread_counters = thread_counters;
}

int64_t pi_counters_table_offset(void) {
  return (char *)&counters_table - (char *)__builtin_thread_pointer();
}

/* The owner of `counters` may be adding to them, with plain stores of whole words. */
#define READS_COUNTERS __attribute__((no_sanitize("thread")))

READS_COUNTERS static void add_counters(uint64_t *sum, const struct pi_unit_record *record,
                                        const uint64_t *counters, uint64_t factor) {
  /* A gate's two words change together, so they are read by one load. */
  typedef uint64_t two_words __attribute__((vector_size(16), aligned(8), may_alias));
  size_t count = record->counter_count;
  for (size_t i = 0; i + 1 < count; i += 2) {
    two_words both = *(const volatile two_words *)(counters + i);
    *(two_words *)(sum + i) += factor * both;
  }
  if (count % 2)
    sum[count - 1] += factor * counters[count - 1];
}

/* Writes only where it must, so that pages which were never used stay unmapped. */
READS_COUNTERS static void clear(uint64_t *counters, size_t count) {
  for (size_t i = 0; counters && i < count; i++)
    if (counters[i])
      counters[i] = 0;
}

/* Cached paths are counted outside the counters. In a pause they all miss, and stay uncounted. */
static void empty_caches(const struct pi_unit_record *record, uint64_t *counters) {
  for (const struct pi_site *site = record->sites; site < record->sites + record->site_count;
       site++) {
    if (!site->description.graph_size)
      continue;
    struct pi_counter_range cache = pi_graph_path_cache(site->description.graph);
    clear(counters + cache.first, cache.count);
  }
}

static struct pi_unit_counts *counts_of(struct pi_table *table, struct pi_arena *arena,
                                        const void *owner, uint64_t key,
                                        const struct pi_unit_record *record) {
  return pi_table_get(table, arena, owner, key,
                      sizeof(struct pi_unit_counts) + record->counter_count * sizeof(uint64_t));
}

static void offset_copy(const struct pi_unit_record *record, uint64_t *counters, int sign) {
  if (!counters)
    return;
  empty_caches(record, counters);
  struct pi_unit_counts *offset =
      counts_of(&offsets, &stray_arena, counters, record->counter_count, record);
  if (offset)
    add_counters(offset->counters, record, counters, (uint64_t)sign);
  else
    pi_warn_out_of_memory();
}

void pi_inline_offset(const struct pi_unit_record *record, int sign) {
  if (record->loaded && record->counter_count)
    offset_copy(record, record->loaded->counters, sign);
  for (const struct pi_thread *thread = pi_threads; thread; thread = thread->next)
    if (thread->inline_counters)
      offset_copy(record, thread->inline_counters[record->counters_index], sign);
}

READS_COUNTERS const uint64_t *pi_inline_read(const struct pi_unit_record *record,
                                              const uint64_t *counters, struct pi_arena *arena) {
  const struct pi_unit_counts *offset = pi_table_find(&offsets, counters, record->counter_count);
  if (!offset && !pi_is_paused())
    return counters;
  uint64_t *sum = PI_NEW(arena, uint64_t, record->counter_count);
  for (size_t i = 0; sum && i < record->counter_count; i++)
    sum[i] = (offset ? offset->counters[i] : 0) + (pi_is_paused() ? 0 : counters[i]);
  return sum;
}

READS_COUNTERS void pi_inline_add(struct pi_inline_sums *sums, struct pi_arena *arena,
                                  const struct pi_unit_record *record, const uint64_t *counters) {
  size_t first = 0;
  while (first < record->counter_count && !counters[first])
    first++;
  if (first == record->counter_count)
    return;
  struct pi_unit_counts *sum = counts_of(&sums->units, arena, record, 0, record);
  if (sum)
    add_counters(sum->counters, record, counters, 1);
}

/* Another library may be loaded at the same address. */
void pi_inline_unload(const struct pi_unit_record *record) {
  if (!record->counter_count)
    return;
  struct pi_arena scratch = {0};
  const uint64_t *counters = pi_inline_read(record, record->loaded->counters, &scratch);
  if (counters)
    pi_inline_add(&pi_stray_sums, &stray_arena, record, counters);
  pi_arena_release(&scratch);
  struct pi_unit_counts *offset =
      pi_table_find(&offsets, record->loaded->counters, record->counter_count);
  clear(offset ? offset->counters : NULL, record->counter_count);
}

void pi_inline_forget_counts(void) {
  offsets = (struct pi_table)PI_EMPTY_TABLE;
  pi_stray_sums = (struct pi_inline_sums)PI_EMPTY_INLINE_SUMS;
  for (const struct pi_unit_record *record = pi_sites.units; record; record = record->next) {
    clear(counters_table[record->counters_index], record->counter_count);
    clear(record->loaded ? record->loaded->counters : NULL, record->counter_count);
  }
}
