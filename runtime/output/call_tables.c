/* functions.csv, sites.csv, callpaths.csv and histograms.csv. */
#include "runtime/output/tables.h"

#include "runtime/record/measuring.h"
#include "runtime/output/columns.h"
#include "runtime/base/sort.h"

#include <string.h>

enum {
  /* A spreadsheet's cell holds 32,767 characters, and the file must not grow with depth squared. */
  LONGEST_CALLPATH = 8191
};

static bool costs_more(const struct pi_sums *one, const struct pi_sums *other) {
  pi_wide time = one->figures ? one->figures[0] : -1;
  pi_wide other_time = other->figures ? other->figures[0] : -1;
  return time != other_time ? time > other_time : one->calls > other->calls;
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

void pi_rank_functions(struct pi_results *results) {
  results->functions = pi_sorted_entries(&results->snapshot.functions, &results->snapshot.arena,
                                         function_comes_first);
}

static uint64_t within(uint64_t value, uint64_t lowest, uint64_t highest) {
  return value < lowest ? lowest : value > highest ? highest : value;
}

static void duration_cells(struct pi_csv *csv, const struct pi_clock *clock,
                           const struct pi_durations *durations) {
  if (!durations->span) {
    pi_csv_names(csv, ",,,");
    return;
  }
  uint64_t shortest = pi_clock_ns(clock, durations->shortest);
  uint64_t longest = pi_clock_ns(clock, durations->shortest + durations->span - 1);
  pi_csv_number(csv, shortest);
  pi_csv_number(csv, within(pi_durations_percentile_ns(durations, 50), shortest, longest));
  pi_csv_number(csv, within(pi_durations_percentile_ns(durations, 99), shortest, longest));
  pi_csv_number(csv, longest);
}

void pi_write_functions(struct pi_csv *csv, struct pi_results *results) {
  const struct pi_snapshot *snapshot = &results->snapshot;
  pi_csv_names(csv, "function,symbol,file,line,calls");
  pi_sums_names(csv);
  if (pi_measuring.width)
    pi_csv_names(csv, "min_ns,p50_ns,p99_ns,max_ns");
  pi_csv_end_row(csv);
  for (size_t i = 0; i < snapshot->functions.count; i++) {
    const struct pi_function_row *row = results->functions[i];
    const struct pi_function *function = row->entry.owner;
    pi_function_cells(csv, function);
    pi_optional_cell(csv, function->description->line);
    pi_csv_number(csv, row->sums.calls);
    pi_sums_cells(csv, &snapshot->clock, &row->sums);
    if (pi_measuring.width)
      duration_cells(csv, &snapshot->clock, &row->durations);
    pi_csv_end_row(csv);
  }
}

static void thread_cell(struct pi_csv *csv, uint64_t thread) {
  if (thread < PI_OTHER_THREADS)
    pi_csv_number(csv, thread);
  else
    pi_csv_text(csv, thread == PI_OTHER_THREADS ? "other" : "unknown");
}

void pi_write_sites(struct pi_csv *csv, struct pi_results *results) {
  static const char *const kinds[] = {
      [PI_SITE_BODY] = "body", [PI_SITE_CALL] = "call", [PI_SITE_REGION] = "region"};
  struct pi_snapshot *snapshot = &results->snapshot;
  pi_csv_names(csv, "function,symbol,kind,file,line,thread,thread_name,calls");
  pi_sums_names(csv);
  pi_csv_names(csv, "function_file");
  pi_csv_end_row(csv);
  void **rows = pi_sorted_entries(&snapshot->sites, &snapshot->arena, site_comes_first);
  for (size_t i = 0; i < snapshot->sites.count; i++) {
    const struct pi_site_row *row = rows[i];
    const struct pi_site *site = row->entry.owner;
    const struct pi_site_description *place = &site->description;
    const struct pi_site_description *function = site->function->description;
    pi_csv_text(csv, function->name);
    pi_csv_text(csv, function->symbol);
    pi_csv_names(csv, kinds[place->kind]);
    pi_csv_text(csv, place->kind == PI_SITE_CALL ? place->call_file : place->file);
    pi_optional_cell(csv, place->kind == PI_SITE_CALL ? place->call_line : place->line);
    thread_cell(csv, row->entry.key);
    pi_csv_text(csv, row->thread_name);
    pi_csv_number(csv, row->sums.calls);
    pi_sums_cells(csv, &snapshot->clock, &row->sums);
    pi_csv_text(csv, function->file);
    pi_csv_end_row(csv);
  }
}

static const struct pi_function *last_function(const struct pi_callpath_row *row) {
  return (const struct pi_function *)(uintptr_t)row->entry.key;
}

/* Built from its end, so that a call path which is too long loses its outermost calls. */
static const char *callpath_text(const struct pi_callpath_row *row, char *buffer) {
  static const char cut[] = {'.', '.', '.'};
  char *start = buffer + LONGEST_CALLPATH;
  *start = '\0';
  for (;;) {
    const char *name = last_function(row)->description->name;
    size_t length = strlen(name);
    if (length + sizeof cut >= (size_t)(start - buffer))
      return memcpy(start - sizeof cut, cut, sizeof cut);
    start = memcpy(start - length, name, length);
    row = row->entry.owner;
    if (!row->id)
      return start;
    *--start = ';';
  }
}

void pi_write_callpaths(struct pi_csv *csv, struct pi_results *results) {
  struct pi_snapshot *snapshot = &results->snapshot;
  pi_csv_names(csv, "callpath,calls");
  pi_sums_names(csv);
  pi_csv_names(csv, "id,parent,function,symbol,file");
  pi_csv_end_row(csv);
  char *buffer = pi_arena_alloc(&snapshot->arena, LONGEST_CALLPATH + 1);
  void **rows = pi_sorted_entries(&snapshot->callpaths, &snapshot->arena, NULL);
  for (size_t i = 0; i < snapshot->callpaths.count; i++) {
    const struct pi_callpath_row *row = rows[i], *caller = row->entry.owner;
    pi_csv_text(csv, callpath_text(row, buffer));
    pi_csv_number(csv, row->sums.calls);
    pi_sums_cells(csv, &snapshot->clock, &row->sums);
    pi_csv_number(csv, row->id);
    pi_optional_cell(csv, caller->id);
    pi_function_cells(csv, last_function(row));
    pi_csv_end_row(csv);
  }
}

void pi_write_histograms(struct pi_csv *csv, struct pi_results *results) {
  pi_csv_names(csv, "function,symbol,file,low_ns,high_ns,count");
  pi_csv_end_row(csv);
  for (size_t i = 0; i < results->snapshot.functions.count; i++) {
    const struct pi_function_row *row = results->functions[i];
    const struct pi_durations *durations = &row->durations;
    const struct pi_buckets *buckets = durations->buckets;
    for (uint64_t at = buckets ? buckets->first : 0; buckets && at < buckets->end; at++) {
      if (!*pi_bucket(durations, at))
        continue;
      pi_csv_repeated(csv, row->entry.owner, pi_function_cells);
      pi_csv_number(csv, pi_bucket_low_ns(at));
      pi_csv_number(csv, pi_bucket_low_ns(at + 1));
      pi_csv_number(csv, *pi_bucket(durations, at));
      pi_csv_end_row(csv);
    }
  }
}
