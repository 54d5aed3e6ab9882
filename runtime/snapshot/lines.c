#include "runtime/snapshot/lines.h"

#include "runtime/base/message.h"
#include "runtime/simulation/models.h"
#include "runtime/sources/simulated.h"

enum {
  FEWEST_SAMPLES = 20
};

struct adder {
  struct pi_snapshot *snapshot;
  struct pi_table texts;
  uint64_t samples, unseen;
};

/* Each unit has its own copy of a place in a header, so rows are found by their text. */
static struct pi_line_row *row_of(struct adder *adder, const struct pi_known_place *place) {
  struct pi_arena *arena = &adder->snapshot->arena;
  const void *owner = adder;
  const char *const parts[] = {place->symbol, place->file, place->source_file};
  for (size_t i = 0; i < sizeof parts / sizeof *parts; i++)
    owner = pi_table_get_named(&adder->texts, arena, owner, parts[i], sizeof(struct pi_named));
  struct pi_line_row *row =
      pi_table_get(&adder->snapshot->lines, arena, owner, place->line, sizeof *row);
  row->function = place->function;
  row->symbol = place->symbol;
  row->file = place->file;
  row->source_file = place->source_file;
  row->line = place->line;
  return row;
}

/* Its thread may be adding to the figures, with plain stores of whole words. */
__attribute__((no_sanitize("thread"))) static void add_model(const struct pi_model *model,
                                                             void *context) {
  struct adder *adder = context;
  const struct pi_event_plan *plan = pi_measuring.plan;
  for (uint32_t number = 0, end = pi_places_end(); number < end; number++) {
    const uint64_t *figures = model->results->lines + (size_t)number * pi_model_needs.columns;
    struct pi_line_row *row = NULL;
    for (unsigned term = 0, column; term < plan->term_count; term++) {
      if (!pi_term_column(&plan->terms[term], &column) || !figures[column])
        continue;
      row = row ? row : row_of(adder, pi_known_place(number));
      row->terms[term] += (int64_t)figures[column];
    }
  }
  struct pi_unseen watch = model->results->unseen;
  pi_unseen_update(&watch);
  adder->samples += watch.samples;
  adder->unseen += watch.unseen;
}

void pi_add_lines(struct pi_snapshot *snapshot) {
  struct adder adder = {snapshot, PI_EMPTY_TABLE, 0, 0};
  pi_models_visit(add_model, &adder);
  if (adder.samples >= FEWEST_SAMPLES)
    snapshot->unseen_percent = (int)(100 * adder.unseen / adder.samples);
  if (pi_places_end() == PI_MOST_PLACES)
    pi_note("more than %d lines have misses; the rest are summed as [other lines]", PI_MOST_PLACES);
  if (pi_seen_too_much)
    pi_note("a thread touched more memory than the model remembers, so its misses on the rest all "
            "count as first touches");
}
