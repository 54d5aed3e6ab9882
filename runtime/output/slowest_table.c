#include "runtime/output/slowest_table.h"

#include "runtime/base/identity.h"
#include "runtime/base/options.h"

struct table {
  struct pi_output *output;
  struct pi_value_namer *namer;
  char *buffer; /* for a call path */
  const struct pi_callpath_row *last_row;
  const char *last_text;
};

static void write_call(struct table *table, const struct pi_slow_call *call) {
  const struct pi_thread_copy *copy = call->thread;
  const struct pi_thread *thread = copy->thread;
  const struct pi_callpath_row *row = pi_copy_of(copy, call->callpath)->row;
  if (row != table->last_row)
    table->last_text = pi_callpath_row_text(table->buffer, table->last_row = row);
  const struct pi_site *site = pi_callpath_site(call->callpath);
  unsigned profile = site->description.profile;
  char number[PI_NUMBER_SIZE + 1];
  pi_write_row(
      &table->output->writer,
      &(struct pi_slow_call_cells){
          .timestamp_ns = pi_time_of_day_ns(table->output->clock, call->began),
          .thread = pi_thread_text(number, thread->summed ? PI_OTHER_THREADS : thread->index),
          .callpath = table->last_text,
          .cost = pi_cost_of_call(table->output, call->elapsed, ~copy->lost_terms),
          .thread_name = thread->summed ? "" : thread->name,
          .pid = pi_process.id,
          .rank = pi_options.rank ? pi_options.rank : "",
          .value = profile & PI_HAS_VALUE ? pi_value_name(table->namer, site, call->value) : "",
          .items = profile & PI_HAS_ITEMS ? (int64_t)call->items : MISSING});
}

static void sort(struct pi_slowest *slowest) {
  for (unsigned next = 1; next < slowest->count; next++) {
    struct pi_slow_call *call = slowest->calls[next];
    unsigned at = next;
    for (; at && slowest->calls[at - 1]->elapsed[0] < call->elapsed[0]; at--)
      slowest->calls[at] = slowest->calls[at - 1];
    slowest->calls[at] = call;
  }
}

static bool has(const struct pi_slowest *slowest, const struct pi_slow_call *call) {
  for (unsigned i = 0; i < slowest->count; i++)
    if (slowest->calls[i]->began == call->began && slowest->calls[i]->thread == call->thread)
      return true;
  return false;
}

/* Leaves in the list those that it wrote. */
static void write_list(struct table *table, struct pi_slowest *slowest,
                       const struct pi_slowest *written) {
  sort(slowest);
  while (slowest->count > 1 && pi_may_be_outdone(slowest->calls[slowest->count - 1]))
    slowest->count--;
  for (unsigned i = 0; i < slowest->count; i++)
    if (!written || !has(written, slowest->calls[i]))
      write_call(table, slowest->calls[i]);
}

void pi_write_slowest(struct pi_output *output, struct pi_snapshot *snapshot, void **ranked,
                      struct pi_value_namer *namer) {
  struct table table = {output, namer,
                        .buffer = pi_arena_alloc(&snapshot->arena, PI_CALLPATH_SIZE)};
  for (size_t i = 0; i < snapshot->functions.count; i++) {
    struct pi_function_row *row = ranked[i];
    pi_writer_set_subject(&output->writer, pi_subject_of(row->entry.owner));
    write_list(&table, &row->slowest.ever, NULL);
    write_list(&table, &row->slowest.since_snapshot, &row->slowest.ever);
  }
}
