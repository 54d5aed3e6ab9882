#include "runtime/output/call_tables.h"

#include "runtime/base/sort.h"
#include "runtime/output/cells.h"
#include "runtime/snapshot/balances.h"

/* The first measure that is written. */
static pi_wide first_measure(const struct pi_sums *sums) {
  if (!sums->figures || !pi_is_simulated() || !pi_measuring.plan->event_count)
    return sums->figures ? sums->figures[0] : -1;
  int64_t terms[PI_MAX_TERMS] = {0};
  for (unsigned i = 1; i < pi_measuring.width; i++)
    terms[i - 1] = (int64_t)sums->figures[i];
  return pi_event_value(pi_measuring.plan, 0, terms);
}

static bool costs_more(const struct pi_sums *one, const struct pi_sums *other) {
  pi_wide cost = first_measure(one), other_cost = first_measure(other);
  return cost != other_cost ? cost > other_cost : one->calls > other->calls;
}

static bool function_comes_first(const void *one, const void *other) {
  return costs_more(&((const struct pi_function_row *)one)->sums,
                    &((const struct pi_function_row *)other)->sums);
}

static bool site_comes_first(const void *one, const void *other) {
  const struct pi_site_row *row = one, *other_row = other;
  return row->entry.key != other_row->entry.key ? row->entry.key < other_row->entry.key
                                                : costs_more(&row->sums, &other_row->sums);
}

void **pi_rank_functions(struct pi_snapshot *snapshot) {
  return pi_sorted_entries(&snapshot->functions, &snapshot->arena, function_comes_first);
}

void pi_write_functions(struct pi_output *output, struct pi_snapshot *snapshot, void **ranked) {
  struct pi_function_cells empty;
  pi_clear_cells(PI_FILE_FUNCTIONS, &empty);
  for (size_t i = 0; i < snapshot->functions.count; i++) {
    const struct pi_function_row *row = ranked[i];
    const struct pi_function *function = row->entry.owner;
    struct pi_histogram histogram = pi_histogram_of(output, &row->durations);
    struct pi_function_cells cells = empty;
    cells.line = function->description->line;
    cells.declaration = function->description->declaration;
    cells.named = (function->profiles & PI_NAMED) != 0;
    cells.over_threads = pi_balances_of(snapshot, function);
    PI_FILL_CALLS(PI_FILE_FUNCTIONS, cells, output, &row->sums, function->profiles, histogram);
    pi_writer_set_subject(&output->writer, pi_subject_of(function));
    pi_write_row(&output->writer, &cells);
  }
}

void pi_write_sites(struct pi_output *output, struct pi_snapshot *snapshot) {
  static const char *const kinds[] = {
      [PI_SITE_BODY] = "body", [PI_SITE_CALL] = "call", [PI_SITE_REGION] = "region"};
  struct pi_site_cells empty;
  pi_clear_cells(PI_FILE_SITES, &empty);
  void **rows = pi_sorted_entries(&snapshot->sites, &snapshot->arena, site_comes_first);
  for (size_t i = 0; i < snapshot->sites.count; i++) {
    const struct pi_site_row *row = rows[i];
    const struct pi_site *site = row->entry.owner;
    const struct pi_site_description *place = &site->description;
    struct pi_histogram histogram = pi_histogram_of(output, &row->durations);
    char thread[PI_NUMBER_SIZE + 1];
    struct pi_site_cells cells = empty;
    cells.kind = kinds[place->kind];
    cells.file = place->kind == PI_SITE_CALL ? place->call_file : place->file;
    cells.line = place->kind == PI_SITE_CALL ? place->call_line : place->line;
    cells.thread = pi_thread_text(thread, row->entry.key);
    cells.thread_name = row->thread_name;
    /* A function's only row has the function's histogram, which is in a file of its own. */
    if (output->writer.has & PI_WHEN_KEPT || pi_function_row(snapshot, site)->site_rows > 1)
      cells.histogram = pi_bucket_list_of(&histogram);
    PI_FILL_CALLS(PI_FILE_SITES, cells, output, &row->sums, place->profile, histogram);
    pi_writer_set_subject(&output->writer, pi_subject_of(site->function));
    pi_write_row(&output->writer, &cells);
  }
}

void pi_write_callpaths(struct pi_output *output, struct pi_snapshot *snapshot) {
  char *buffer = pi_arena_alloc(&snapshot->arena, PI_CALLPATH_SIZE);
  void **rows = pi_sorted_entries(&snapshot->callpaths, &snapshot->arena, NULL);
  for (size_t i = 0; i < snapshot->callpaths.count; i++) {
    const struct pi_callpath_row *row = rows[i], *caller = row->entry.owner;
    pi_writer_set_subject(&output->writer, pi_subject_of(pi_last_function(row)));
    pi_write_row(&output->writer, &(struct pi_callpath_cells){
                                      .text = pi_callpath_row_text(buffer, row),
                                      .cost = pi_cost_of_sums(output, &row->sums),
                                      .id = (int64_t)row->id,
                                      .recursive_calls = (int64_t)row->recursive_calls,
                                      .over_threads = pi_balances_of(snapshot, row),
                                      .parent_id = caller->id ? (int64_t)caller->id : MISSING});
  }
}

void pi_write_recursions(struct pi_output *output, struct pi_snapshot *snapshot) {
  void **rows = pi_sorted_entries(&snapshot->recursions, &snapshot->arena, NULL);
  for (size_t i = 0; i < snapshot->recursions.count; i++) {
    const struct pi_recursion_row *row = rows[i];
    struct pi_subject caller = pi_subject_of((const void *)(uintptr_t)row->entry.key);
    pi_writer_set_subject(&output->writer, pi_subject_of(row->entry.owner));
    pi_write_row(&output->writer,
                 &(struct pi_recursion_cells){
                     caller.name, caller.symbol, caller.file, {.count = (int64_t)row->calls}});
  }
}

void pi_write_histograms(struct pi_output *output, struct pi_snapshot *snapshot, void **ranked) {
  for (size_t i = 0; i < snapshot->functions.count; i++) {
    const struct pi_function_row *row = ranked[i];
    struct pi_histogram histogram = pi_histogram_of(output, &row->durations);
    pi_writer_set_subject(&output->writer, pi_subject_of(row->entry.owner));
    for (size_t at = 0; at < histogram.count; at++)
      pi_write_row(&output->writer, &histogram.buckets[at]);
  }
}

void pi_write_lines(struct pi_output *output, struct pi_snapshot *snapshot) {
  void **rows = pi_sorted_entries(&snapshot->lines, &snapshot->arena, NULL);
  for (size_t i = 0; i < snapshot->lines.count; i++) {
    const struct pi_line_row *row = rows[i];
    pi_writer_set_subject(&output->writer,
                          (struct pi_subject){row->function, row->symbol, row->file, NULL});
    pi_write_row(&output->writer,
                 &(struct pi_line_cells){.source_file = row->source_file,
                                         .line = row->line,
                                         .cost = pi_cost_of_terms(output, row->terms)});
  }
}
