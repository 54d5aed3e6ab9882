#include "runtime/output/call_tables.h"

#include "common/results/percentile.h"
#include "runtime/base/sort.h"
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

/* The buckets that were hit; valid until the next call. */
static struct pi_histogram histogram_of(const struct pi_output *output,
                                        const struct pi_durations *durations) {
  static struct pi_bucket_cells buckets[PI_MOST_BUCKETS]; /* guarded by the lock */
  if (!durations->span || pi_is_simulated())
    return (struct pi_histogram){.min_ns = MISSING, .max_ns = MISSING};
  size_t count = 0;
  for (uint64_t at = durations->buckets->first; at < durations->buckets->end; at++)
    if (*pi_bucket(durations, at))
      buckets[count++] =
          (struct pi_bucket_cells){(int64_t)pi_bucket_low_ns(at), (int64_t)pi_bucket_low_ns(at + 1),
                                   (int64_t)*pi_bucket(durations, at)};
  return (struct pi_histogram){
      buckets, count, (int64_t)pi_clock_ns(output->clock, durations->shortest),
      (int64_t)pi_clock_ns(output->clock, durations->shortest + durations->span - 1)};
}

static int64_t items_of(const struct pi_site_description *site, const struct pi_sums *sums) {
  return site->profile & PI_COUNTS_ROUNDS ? (int64_t)sums->items : MISSING;
}

void pi_write_functions(struct pi_output *output, struct pi_snapshot *snapshot, void **ranked) {
  struct pi_function_cells empty;
  pi_clear_cells(PI_FILE_FUNCTIONS, &empty);
  for (size_t i = 0; i < snapshot->functions.count; i++) {
    const struct pi_function_row *row = ranked[i];
    const struct pi_function *function = row->entry.owner;
    struct pi_histogram histogram = histogram_of(output, &row->durations);
    struct pi_function_cells cells = empty;
    cells.line = function->description->line;
    cells.declaration = function->description->declaration;
    cells.cost = pi_cost_of_sums(output, &row->sums);
    cells.min_ns = histogram.min_ns;
    cells.max_ns = histogram.max_ns;
    cells.sampled = row->sums.sampled;
    cells.over_threads = pi_balances_of(snapshot, function);
    cells.items = items_of(function->description, &row->sums);
    pi_fill_percentiles(PI_FILE_FUNCTIONS, &cells, &histogram);
    pi_writer_set_subject(&output->writer, pi_subject_of(function));
    pi_write_row(&output->writer, &cells);
  }
}

static const char *thread_text(char *buffer, uint64_t thread) {
  if (thread >= PI_OTHER_THREADS)
    return thread == PI_OTHER_THREADS ? "other" : "unknown";
  *pi_format_number(buffer, thread) = '\0';
  return buffer;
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
    struct pi_histogram histogram = histogram_of(output, &row->durations);
    char thread[PI_NUMBER_SIZE + 1];
    struct pi_site_cells cells = empty;
    cells.kind = kinds[place->kind];
    cells.file = place->kind == PI_SITE_CALL ? place->call_file : place->file;
    cells.line = place->kind == PI_SITE_CALL ? place->call_line : place->line;
    cells.thread = thread_text(thread, row->entry.key);
    cells.thread_name = row->thread_name;
    cells.cost = pi_cost_of_sums(output, &row->sums);
    cells.min_ns = histogram.min_ns;
    cells.max_ns = histogram.max_ns;
    cells.sampled = row->sums.sampled;
    cells.items = items_of(place, &row->sums);
    pi_fill_percentiles(PI_FILE_SITES, &cells, &histogram);
    pi_writer_set_subject(&output->writer, pi_subject_of(site->function));
    pi_write_row(&output->writer, &cells);
  }
}

static const struct pi_function *last_function(const struct pi_callpath_row *row) {
  return (const struct pi_function *)(uintptr_t)row->entry.key;
}

static const char *step_to_caller(const void **at) {
  const struct pi_callpath_row *row = *at, *caller = row->entry.owner;
  *at = caller->id ? caller : NULL;
  return last_function(row)->description->name;
}

void pi_write_callpaths(struct pi_output *output, struct pi_snapshot *snapshot) {
  char *buffer = pi_arena_alloc(&snapshot->arena, PI_CALLPATH_SIZE);
  void **rows = pi_sorted_entries(&snapshot->callpaths, &snapshot->arena, NULL);
  for (size_t i = 0; i < snapshot->callpaths.count; i++) {
    const struct pi_callpath_row *row = rows[i], *caller = row->entry.owner;
    pi_writer_set_subject(&output->writer, pi_subject_of(last_function(row)));
    pi_write_row(&output->writer, &(struct pi_callpath_cells){
                                      .text = pi_callpath_text(buffer, row, step_to_caller),
                                      .cost = pi_cost_of_sums(output, &row->sums),
                                      .id = (int64_t)row->id,
                                      .over_threads = pi_balances_of(snapshot, row),
                                      .parent_id = caller->id ? (int64_t)caller->id : MISSING});
  }
}

void pi_write_histograms(struct pi_output *output, struct pi_snapshot *snapshot, void **ranked) {
  for (size_t i = 0; i < snapshot->functions.count; i++) {
    const struct pi_function_row *row = ranked[i];
    struct pi_histogram histogram = histogram_of(output, &row->durations);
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
