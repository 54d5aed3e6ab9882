#include "runtime/snapshot/site_copy.h"

static struct pi_site_copy *copy_of(struct pi_site_copies *copies, struct pi_arena *arena,
                                    const void *site) {
  return pi_table_get(&copies->sites, arena, site, 0, sizeof(struct pi_site_copy));
}

static void copy_slowest(struct pi_slowest *into, struct pi_arena *arena,
                         const struct pi_slowest *from) {
  for (unsigned i = 0; from && i < from->count; i++)
    if (from->calls[i]->callpath)
      pi_slowest_add(into, arena, from->calls[i]);
}

void pi_copy_site(struct pi_site_copies *copies, struct pi_arena *arena,
                  const struct pi_thread_site *from) {
  struct pi_site_copy *copy = copy_of(copies, arena, from->entry.owner);
  pi_durations_merge(&copy->durations, arena, &from->durations);
  copy->items += from->items;
  copy_slowest(&copy->slowest.ever, arena, from->slowest_before);
  copy_slowest(&copy->slowest.ever, arena, &from->slowest);
  if (!from->was_copied)
    copy_slowest(&copy->slowest.since_snapshot, arena, &from->slowest);
}

static struct pi_value_row *row_of(struct pi_site_copies *copies, struct pi_arena *arena,
                                   const struct pi_site *site, uint64_t value) {
  struct pi_value_row *row = pi_table_get(&copies->values, arena, site, value, sizeof *row);
  row->site = site;
  return row;
}

void pi_copy_value(struct pi_site_copies *copies, struct pi_arena *arena,
                   const struct pi_value *from, uint32_t lost_terms) {
  struct pi_value_row *row = row_of(copies, arena, from->entry.owner, from->entry.key);
  row->sums.calls += from->calls;
  row->sums.items += from->items;
  row->sums.lost_terms |= lost_terms;
  for (unsigned i = 0; i < pi_measure_count(); i++)
    pi_sums_add_figure(&row->sums, arena, i, from->figures[i]);
  pi_durations_merge(&row->durations, arena, &from->durations);
}

void pi_copy_open_call(struct pi_site_copies *copies, struct pi_arena *arena,
                       const struct pi_frame *frame, const uint64_t *elapsed) {
  struct pi_site_copy *copy = copy_of(copies, arena, pi_callpath_site(frame->callpath));
  uint64_t duration = pi_duration(elapsed[0]);
  pi_durations_add(&copy->durations, arena, duration, frame->weight);
  copy->items += pi_token_word(&frame->token.items);
  struct pi_slow_call *call = pi_slowest_place(&copy->slowest.ever, arena, elapsed);
  if (call)
    pi_describe_slow_call(call, frame, elapsed);
}

struct pi_sums *pi_copy_open_value(struct pi_site_copies *copies, struct pi_arena *arena,
                                   const struct pi_frame *frame, uint64_t now) {
  struct pi_value_row *row =
      row_of(copies, arena, frame->graph->site, pi_token_word(&frame->token.value));
  row->sums.calls++;
  row->sums.items += pi_token_word(&frame->token.items);
  pi_durations_add(&row->durations, arena,
                   pi_duration(now - frame->graph->marks[0][PI_WHOLE_CALL].inclusive), 1);
  return &row->sums;
}
