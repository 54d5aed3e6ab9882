#include "runtime/snapshot/rows.h"

#include "common/results/schema.h"
#include "runtime/base/sort.h"

#define HEADING(text)                                                                              \
  {                                                                                                \
    .description = &(const struct pi_site_description) {                                           \
      .name = (text), .symbol = (text), .file = ""                                                 \
    }                                                                                              \
  }

static const struct pi_function unmeasured = HEADING(PI_UNMEASURED);
static const struct pi_function overflow = HEADING("[other call paths]");

struct pi_function_row *pi_function_row(struct pi_snapshot *snapshot, const struct pi_site *site) {
  return pi_table_get(&snapshot->functions, &snapshot->arena, site->function, 0,
                      sizeof(struct pi_function_row));
}

struct pi_site_row *pi_site_row(struct pi_table *rows, struct pi_arena *arena,
                                const struct pi_site *site, const struct pi_thread *thread) {
  uint64_t key = !thread ? PI_UNKNOWN_THREAD : thread->summed ? PI_OTHER_THREADS : thread->index;
  struct pi_site_row *row = pi_table_get(rows, arena, site, key, sizeof *row);
  row->thread_name = thread && !thread->summed ? thread->name : "";
  return row;
}

struct pi_callpath_row *pi_callpath_row(struct pi_snapshot *snapshot,
                                        struct pi_callpath_row *caller,
                                        const struct pi_function *function) {
  struct pi_callpath_row *row = pi_table_get(&snapshot->callpaths, &snapshot->arena, caller,
                                             (uintptr_t)function, sizeof *row);
  if (!row->id)
    row->id = snapshot->callpaths.count;
  return row;
}

void pi_add_unmeasured_callpath(struct pi_snapshot *snapshot, const struct pi_function *function,
                                uint64_t calls) {
  struct pi_callpath_row *heading = pi_callpath_row(snapshot, &snapshot->root, &unmeasured);
  pi_callpath_row(snapshot, heading, function)->sums.calls += calls;
}

struct pi_callpath_row *pi_heading_row(struct pi_snapshot *snapshot, const struct pi_thread *thread,
                                       const struct pi_callpath *owner) {
  return owner == thread->overflow ? pi_callpath_row(snapshot, &snapshot->root, &overflow)
                                   : &snapshot->root;
}

static void add_to_function(struct pi_snapshot *snapshot, const struct pi_site_row *from) {
  struct pi_function_row *row = pi_function_row(snapshot, from->entry.owner);
  pi_sums_add(&row->sums, &snapshot->arena, &from->sums);
  pi_durations_merge(&row->durations, &snapshot->arena, &from->durations);
  row->site_rows++;
  snapshot->calls += from->sums.calls;
}

/* Rows are added up before they are clamped, so that noise cancels where it can. */
void pi_finish_rows(struct pi_snapshot *snapshot) {
  void **sites = pi_sorted_entries(&snapshot->sites, &snapshot->arena, NULL);
  for (size_t i = 0; i < snapshot->sites.count; i++) {
    struct pi_site_row *row = sites[i];
    add_to_function(snapshot, row);
    pi_sums_finish(&row->sums, &snapshot->clock);
  }
  PI_FOR_EACH(struct pi_function_row, row, &snapshot->functions) {
    pi_sums_finish(&row->sums, &snapshot->clock);
  }
  PI_FOR_EACH(struct pi_value_row, row, &snapshot->values) {
    pi_sums_finish(&row->sums, &snapshot->clock);
  }
  PI_FOR_EACH(struct pi_piece_row, row, &snapshot->pieces) {
    pi_sums_finish(&row->sums, &snapshot->clock);
  }
  /* Callees are newer than their callers, so each row is complete before it is added to the next.
   */
  PI_FOR_EACH(struct pi_callpath_row, row, &snapshot->callpaths) {
    struct pi_callpath_row *caller = (struct pi_callpath_row *)row->entry.owner;
    pi_sums_include(&row->sums, &snapshot->arena, &row->sums, PI_SELF);
    pi_sums_include(&caller->sums, &snapshot->arena, &row->sums, PI_INCLUSIVE);
    pi_sums_finish(&row->sums, &snapshot->clock);
  }
}
