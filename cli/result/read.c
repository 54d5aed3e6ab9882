#include "cli/result/read.h"

#include "cli/base/message.h"
#include "cli/result/balances.h"
#include "cli/result/columns.h"
#include "cli/result/facts.h"
#include "cli/result/store.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define MOST_SNAPSHOTS_TRIED 1000

/* Snapshots agree on a call's ticks. Its time of day they have from the timer's rate as measured so
 * far, which the system may slew by one part in 2,000. */
#define SAME_CALL_NS 20000
#define MOST_SLEW 2000

struct reader {
  struct sum *sum;
  char *paths[PI_FILE_RUN + 1];
  FILE *files[PI_FILE_RUN + 1]; /* null if it could not be opened */
  struct result *facts;         /* the directory's own */
  struct origin origin;
  int time; /* the measure's index */
  enum pi_file_id file;
  struct columns columns;
  GArray *callpaths; /* of struct unlinked */
  /* For read_slow_calls. */
  GHashTable *ended_before;
  GHashTable *of_this_file; /* the timestamps of rows that it added */
  int64_t start_ns, from_ns;
  bool is_before;
};

/* Rows of callpaths.csv are linked after the last is read, since a user may sort them. */
struct unlinked {
  struct pi_callpath_cells cells;
  struct function *function;
  struct callpath *stored;
};

static void read_header(const struct sheet *sheet, void *context) {
  struct reader *reader = context;
  struct result *result = reader->sum->result;
  PI_FOR_EACH_COLUMN(column, reader->file) {
    if (column->type != PI_TYPE_COST)
      continue;
    columns_add_measures(result, sheet, result_fact(reader->facts, "events"));
    /* Columns may be deleted on purpose, but renamed ones must not vanish without a word. */
    bool was_timed = *result_fact(reader->facts, "compensated") != '\0';
    if (was_timed && sheet_optional_column(sheet, "self_time_ns") == NO_COLUMN)
      say("%s has no column self_time_ns, though the run was timed", reader->paths[reader->file]);
  }
  columns_bind(&reader->columns, reader->file, sheet, result, reader->facts->processes > 1);
  reader->time = result_measure(result, pi_time_measures[PI_TIME_NS]);
  result->sampled |= reader->columns.sampled;
}

/* Headings in the call tree, such as [unmeasured], have no other row. */
static bool must_be_listed(enum pi_file_id file, const struct function *function) {
  bool heading = file == PI_FILE_CALLPATHS && *function->symbol == '[' && !*function->file;
  return file >= PI_FILE_SITES && file <= PI_FILE_RECURSIONS && !heading;
}

static struct function *read_function(struct reader *reader, const struct sheet *sheet) {
  struct result *result = reader->sum->result;
  const struct pi_subject *subject = &reader->columns.subject;
  if (!*subject->symbol && *subject->name)
    sheet_die(sheet, "'%s' has no symbol; if it is a row of totals, remove it", subject->name);
  struct function *function = store_function(result, subject);
  bool listed = function->listed_at == result->processes;
  if (!listed && must_be_listed(reader->file, function))
    sheet_die(sheet,
              "'%s' has no row with this symbol and file in functions.csv; if that is not cut off, "
              "remove this row",
              function->name);
  if (reader->file != PI_FILE_FUNCTIONS)
    return function;
  if (((struct pi_function_cells *)reader->columns.cells)->cost.count == MISSING)
    sheet_die(sheet, "column 'calls' is empty");
  if (listed)
    sheet_die(sheet, "%s has a second row", function->name);
  function->listed_at = result->processes;
  return function;
}

/* Format 1 has no such column, but only a row that was sampled has an error. */
static void settle_sampled(const struct result *result, int64_t *sampled, const struct cost *cost) {
  if (*sampled == MISSING)
    *sampled = cost->margins && cost_error(cost, result_measure(result, "time_ns"), INCLUSIVE) > 0;
}

static void read_row(const struct sheet *sheet, void *context) {
  struct reader *reader = context;
  struct result *result = reader->sum->result;
  columns_read(&reader->columns, sheet);
  struct row row = {reader->file, .cells = reader->columns.cells};
  if (reader->columns.subject.symbol)
    row.function = read_function(reader, sheet);
  if (reader->columns.subject.graph_hash)
    row.graph = store_graph(result, row.function, reader->columns.subject.graph_hash);
  if (row.file == PI_FILE_FUNCTIONS) {
    struct pi_function_cells *cells = row.cells;
    balances_of_rank(&cells->over_ranks, &reader->origin, &cells->over_threads, &cells->cost,
                     reader->time);
    settle_sampled(result, &cells->sampled, &cells->cost);
  } else if (row.file == PI_FILE_SITES) {
    struct pi_site_cells *cells = row.cells;
    settle_sampled(result, &cells->sampled, &cells->cost);
  } else if (row.file == PI_FILE_CALLPATHS) {
    struct pi_callpath_cells *cells = row.cells;
    balances_of_rank(&cells->over_ranks, &reader->origin, &cells->over_threads, &cells->cost,
                     reader->time);
    struct unlinked unlinked = {*cells, .function = row.function};
    cost_copy(&reader->columns.arena, &unlinked.cells.cost, &cells->cost);
    g_array_append_val(reader->callpaths, unlinked);
    return;
  }
  const struct pi_bucket_cells *bucket = row.cells, *total = sum_add(reader->sum, &row);
  if (row.file == PI_FILE_HISTOGRAMS &&
      (bucket->high_ns <= bucket->low_ns || bucket->high_ns != total->high_ns))
    sheet_die(sheet, "these are not the bounds of one of papiinstr's buckets");
}

/* Stores `row`, after those of its callers that are not stored yet. */
static void link_callpath(struct reader *reader, struct unlinked *row, GHashTable *by_id,
                          GPtrArray *waiting) {
  while (row && !row->stored) {
    g_ptr_array_add(waiting, row);
    int64_t parent_id = row->cells.parent_id;
    row = g_hash_table_lookup(by_id, &parent_id);
    if ((!row && parent_id != MISSING) || waiting->len > reader->callpaths->len)
      die("%s: parent %" G_GINT64_FORMAT " %s", reader->paths[reader->file], parent_id,
          row ? "is its own caller" : "has no row; the file is cut off or rows were deleted");
  }
  for (struct callpath *parent = row ? row->stored : NULL; waiting->len > 0;) {
    row = g_ptr_array_steal_index(waiting, waiting->len - 1);
    parent = row->stored = sum_add_callpath(
        reader->sum, parent, &(struct row){reader->file, row->function, NULL, &row->cells});
  }
}

static void link_callpaths(struct reader *reader) {
  g_autoptr(GHashTable) by_id = g_hash_table_new(g_int64_hash, g_int64_equal);
  g_autoptr(GPtrArray) waiting = g_ptr_array_new();
  for (unsigned i = 0; i < reader->callpaths->len; i++) {
    struct unlinked *row = &g_array_index(reader->callpaths, struct unlinked, i);
    if (!g_hash_table_insert(by_id, &row->cells.id, row))
      die("%s: two rows have id %" G_GINT64_FORMAT, reader->paths[reader->file], row->cells.id);
  }
  for (unsigned i = 0; i < reader->callpaths->len; i++)
    link_callpath(reader, &g_array_index(reader->callpaths, struct unlinked, i), by_id, waiting);
}

static void read_file(struct reader *reader, enum pi_file_id file) {
  const struct pi_schema *schema = &pi_schemas[file];
  struct sheet_extent extent = facts_extent(reader->facts, schema->name);
  /* One process may do without any file but functions.csv. A sum would then be short. */
  bool needed = file == PI_FILE_FUNCTIONS ||
                (reader->sum->of_several && (schema->when == PI_WHEN_ALWAYS || extent.rows > 0));
  if (!reader->files[file] && !needed && !g_file_test(reader->paths[file], G_FILE_TEST_EXISTS))
    return;
  reader->file = file;
  sheet_read(reader->paths[file],
             &(struct sheet_handler){.header = read_header,
                                     .row = read_row,
                                     .context = reader,
                                     .file = reader->files[file],
                                     .written = &extent,
                                     .activity = reader->sum->of_several ? NULL : schema->name});
  if (file == PI_FILE_CALLPATHS)
    link_callpaths(reader);
  columns_clear(&reader->columns);
}

/* A process replaces all its files in one step. So those that were opened while run.csv stayed the
 * same are of one snapshot. */
static bool open_snapshot(struct reader *reader) {
  for (int file = PI_FILE_RUN; file >= 0; file--) {
    if (reader->files[file])
      fclose(reader->files[file]);
    reader->files[file] = reader->paths[file] ? sheet_open(reader->paths[file]) : NULL;
  }
  FILE *run = reader->files[PI_FILE_RUN];
  struct stat opened, now;
  return !run || (fstat(fileno(run), &opened) == 0 && stat(reader->paths[PI_FILE_RUN], &now) == 0 &&
                  opened.st_ino == now.st_ino);
}

void read_directory(struct sum *sum, const char *directory, unsigned files) {
  g_autoptr(GArray) callpaths = g_array_new(FALSE, FALSE, sizeof(struct unlinked));
  struct reader reader = {.sum = sum, .callpaths = callpaths};
  files |= 1U << PI_FILE_FUNCTIONS | 1U << PI_FILE_RUN;
  for (enum pi_file_id file = 0; file <= PI_FILE_RUN; file++)
    if (files >> file & 1)
      reader.paths[file] = g_build_filename(directory, pi_schemas[file].name, NULL);
  for (int tries = 0; tries < MOST_SNAPSHOTS_TRIED && !open_snapshot(&reader);)
    tries++;
  reader.facts = facts_read_file(reader.paths[PI_FILE_RUN], reader.files[PI_FILE_RUN]);
  reader.origin = origin_of(reader.facts);
  facts_add(sum->result, reader.facts);
  sum->has_open_calls |= strstr(result_fact(reader.facts, "ended"), "running") != NULL;
  sum->of_several |= reader.facts->processes > 1;
  for (enum pi_file_id file = 0; file <= PI_FILE_RUN; file++) {
    if (reader.paths[file] && file != PI_FILE_RUN)
      read_file(&reader, file);
    g_free(reader.paths[file]);
  }
  result_free(reader.facts);
}

static bool is_from_earlier_file(const struct reader *reader, const struct function *function,
                                 const struct pi_slow_call_cells *call, int ticks) {
  int64_t slack = SAME_CALL_NS + (call->timestamp_ns - reader->start_ns) / MOST_SLEW;
  for (const struct slow_call *known = function->slowest;
       known != function->slowest + function->slowest_count; known++)
    if (cost_value(&known->cost, ticks, INCLUSIVE) == cost_value(&call->cost, ticks, INCLUSIVE) &&
        strcmp(known->thread, call->thread) == 0 &&
        llabs(known->timestamp_ns - call->timestamp_ns) <= slack &&
        !g_hash_table_contains(reader->of_this_file, &known->timestamp_ns))
      return true;
  return false;
}

/* A call's end cannot be told from its row, as its time leaves out the probes' and the snapshots'.
 * But one that had ended by a snapshot is among that one's, if any later one has it. */
static void read_slow_call(const struct sheet *sheet, void *context) {
  struct reader *reader = context;
  struct result *result = reader->sum->result;
  columns_read(&reader->columns, sheet);
  const struct pi_subject *subject = &reader->columns.subject;
  struct function *function = store_find_function(result, subject->symbol, subject->file);
  struct pi_slow_call_cells *call = reader->columns.cells;
  int ticks = result_measure(result, pi_time_measures[PI_REAL_CYCLES]);
  if (!function || !function->processes || !cost_has_figures(&function->cost))
    return;
  g_autofree char *key = g_strdup_printf("%u %" G_GINT64_FORMAT " %s", function->index,
                                         cost_value(&call->cost, ticks, INCLUSIVE), call->thread);
  if (reader->is_before) {
    g_hash_table_add(reader->ended_before, g_steal_pointer(&key));
  } else if ((call->timestamp_ns > reader->from_ns ||
              !g_hash_table_contains(reader->ended_before, key)) &&
             !is_from_earlier_file(reader, function, call, ticks)) {
    sum_add(reader->sum, &(struct row){PI_FILE_SLOWEST, function, NULL, call});
    g_hash_table_add(reader->of_this_file, g_memdup2(&call->timestamp_ns, sizeof(int64_t)));
  }
}

void read_slow_calls(struct result *result, const struct span *span) {
  g_autoptr(GHashTable) ended_before = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr(GHashTable) of_this_file =
      g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
  const struct moment *start = span->from;
  while (start->directory)
    start--;
  struct reader reader = {&(struct sum){.result = result}, .facts = result,
                          .file = PI_FILE_SLOWEST,         .ended_before = ended_before,
                          .of_this_file = of_this_file,    .start_ns = start->wall_ns,
                          .from_ns = span->from->wall_ns};
  for (const struct moment *moment = span->from; moment <= span->to; moment++) {
    g_autofree char *path =
        g_build_filename(moment->directory, pi_schemas[PI_FILE_SLOWEST].name, NULL);
    FILE *file = fopen(path, "re");
    reader.is_before = moment == span->from;
    g_hash_table_remove_all(of_this_file);
    if (file)
      sheet_read(path, &(struct sheet_handler){.header = read_header,
                                               .row = read_slow_call,
                                               .context = &reader,
                                               .file = file});
  }
  columns_clear(&reader.columns);
}
