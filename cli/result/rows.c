#include "cli/result/rows.h"

#include "cli/base/message.h"
#include "cli/result/columns.h"
#include "cli/result/facts.h"
#include "cli/result/store.h"

#include <string.h>
#include <unistd.h>

#define FIELD_LIMIT 6

/* A row of callpaths.csv. Rows are linked after the last is read, since a user may sort them. */
struct chain {
  int64_t id, parent_id;
  struct function *function;
  struct cost cost;
  struct callpath *callpath;
};

struct reader {
  struct result *result;
  const struct input *input;
  const struct file_layout *layout;
  int name, symbol, file, fields[FIELD_LIMIT];
  struct cost_columns cost, least, most;
  int ranks; /* NO_COLUMN unless this is a merged functions.csv */
  GArray *chains;
  struct pi_arena scratch;
  size_t different_counts;
};

struct file_layout {
  const char *name;
  unsigned part;
  const char *file_column, *count_column;
  const char *fields[FIELD_LIMIT]; /* optional if the name starts with '?' */
  void (*read)(struct reader *reader, const struct sheet *sheet, struct function *function);
};

static const char *text(struct reader *reader, const struct sheet *sheet, int field) {
  return store_text(reader->result, sheet_text(sheet, reader->fields[field]));
}

/* One of the format's own words, such as a kind, which are in lower case. */
static const char *word(struct reader *reader, const struct sheet *sheet, int field) {
  g_autofree char *lower = g_ascii_strdown(sheet_text(sheet, reader->fields[field]), -1);
  return store_text(reader->result, lower);
}

/* Spreadsheets are apt to take these for dates or amounts. */
static const char *number_list(struct reader *reader, const struct sheet *sheet, int field) {
  const char *list = text(reader, sheet, field);
  if (list[strspn(list, "0123456789 ")] && strcmp(list, "other") != 0)
    sheet_die(sheet, "'%s' in column '%s' should have only digits and spaces; import it as text",
              list, reader->layout->fields[field]);
  return list;
}

static int64_t number(const struct reader *reader, const struct sheet *sheet, int field) {
  return sheet_number(sheet, reader->fields[field]);
}

static int64_t optional(const struct reader *reader, const struct sheet *sheet, int field) {
  return sheet_optional_number(sheet, reader->fields[field]);
}

static int64_t line(const struct reader *reader, const struct sheet *sheet, int field) {
  return MAX(optional(reader, sheet, field), 0);
}

static void add_cost(struct reader *reader, struct cost *total, const struct cost *row) {
  struct pi_arena *arena = store_arena(reader->result);
  if (reader->input->joining) {
    reader->different_counts += total->count != row->count;
    cost_join(arena, total, row, reader->input->first_new_measure);
  } else {
    cost_add(arena, total, row);
  }
}

static void add_row(struct reader *reader, const struct sheet *sheet, struct cost *total) {
  add_cost(reader, total, cost_columns_read(&reader->cost, sheet));
}

static void add_spread(struct reader *reader, const struct sheet *sheet,
                       struct function *function) {
  bool merged = reader->ranks != NO_COLUMN;
  const struct cost *least = merged ? cost_columns_read(&reader->least, sheet) : &reader->cost.row;
  const struct cost *most = merged ? cost_columns_read(&reader->most, sheet) : &reader->cost.row;
  if (function->processes == 0) {
    cost_copy(store_arena(reader->result), &function->least, least);
    cost_copy(store_arena(reader->result), &function->most, most);
  } else {
    cost_keep_least(&function->least, least);
    cost_keep_most(&function->most, most);
  }
}

enum {
  LINE,
  MIN_NS,
  P50_NS,
  P99_NS,
  MAX_NS
};

/* Call this before the row's cost is added. */
static void add_durations(const struct reader *reader, const struct sheet *sheet,
                          struct function *function) {
  int64_t min_ns = optional(reader, sheet, MIN_NS);
  int64_t max_ns = optional(reader, sheet, MAX_NS);
  if (function->cost.count == 0) {
    function->min_ns = min_ns;
    function->p50_ns = optional(reader, sheet, P50_NS);
    function->p99_ns = optional(reader, sheet, P99_NS);
    function->max_ns = max_ns;
  } else if (reader->cost.row.count != 0) {
    bool known = max_ns != MISSING && function->max_ns != MISSING;
    function->min_ns = known ? MIN(function->min_ns, min_ns) : MISSING;
    function->max_ns = known ? MAX(function->max_ns, max_ns) : MISSING;
    function->p50_ns = function->p99_ns = MISSING; /* until the histograms are summed */
  }
}

static void read_function(struct reader *reader, const struct sheet *sheet,
                          struct function *function) {
  const struct cost *row = cost_columns_read(&reader->cost, sheet);
  if (row->count == MISSING)
    sheet_die(sheet, "column 'calls' is empty");
  if (function->listed_at == reader->result->processes && !reader->input->joining)
    sheet_die(sheet, "%s has a second row", function->name);
  function->listed_at = reader->result->processes;
  if (function->processes == 0)
    function->line = line(reader, sheet, LINE);
  if (reader->input->joining) {
    function->processes = MAX(function->processes, 1);
  } else {
    add_durations(reader, sheet, function);
    if (reader->input->summing)
      add_spread(reader, sheet, function);
    function->processes = value_sum(
        function->processes, reader->ranks == NO_COLUMN ? 1 : sheet_number(sheet, reader->ranks));
  }
  add_cost(reader, &function->cost, row);
}

static void read_site(struct reader *reader, const struct sheet *sheet, struct function *function) {
  struct site wanted = {.function = function,
                        .kind = text(reader, sheet, 0),
                        .file = text(reader, sheet, 1),
                        .line = line(reader, sheet, 2),
                        .thread = text(reader, sheet, 3)};
  struct site *site = store_site(reader->result, &wanted);
  if (!site->thread_name)
    site->thread_name = text(reader, sheet, 4);
  else if (strcmp(site->thread_name, sheet_text(sheet, reader->fields[4])) != 0)
    site->thread_name = "mixed";
  add_row(reader, sheet, &site->cost);
}

static void read_chain(struct reader *reader, const struct sheet *sheet,
                       struct function *function) {
  struct chain chain = {.id = number(reader, sheet, 0),
                        .parent_id = optional(reader, sheet, 1),
                        .function = function};
  cost_copy(&reader->scratch, &chain.cost, cost_columns_read(&reader->cost, sheet));
  g_array_append_val(reader->chains, chain);
}

static void read_bucket(struct reader *reader, const struct sheet *sheet,
                        struct function *function) {
  struct bucket *bucket = store_bucket(reader->result, function, number(reader, sheet, 0));
  int64_t high_ns = number(reader, sheet, 1);
  if (high_ns <= bucket->low_ns || (bucket->high_ns != MISSING && bucket->high_ns != high_ns))
    sheet_die(sheet, "these are not the bounds of one of papiinstr's buckets");
  bucket->high_ns = high_ns;
  bucket->count = value_sum(bucket->count, number(reader, sheet, 2));
}

static struct graph *graph_of(struct reader *reader, const struct sheet *sheet,
                              struct function *function) {
  return store_graph(reader->result, function, sheet_text(sheet, reader->fields[0]));
}

static void read_node(struct reader *reader, const struct sheet *sheet, struct function *function) {
  struct node wanted = {.graph = graph_of(reader, sheet, function),
                        .number = number(reader, sheet, 1),
                        .kind = word(reader, sheet, 2),
                        .line = line(reader, sheet, 3)};
  add_row(reader, sheet, &store_node(reader->result, &wanted)->cost);
}

static void read_edge(struct reader *reader, const struct sheet *sheet, struct function *function) {
  struct edge wanted = {.from = number(reader, sheet, 1),
                        .to = number(reader, sheet, 2),
                        .kind = word(reader, sheet, 3),
                        .from_line = line(reader, sheet, 4),
                        .to_line = line(reader, sheet, 5)};
  struct graph *graph = graph_of(reader, sheet, function);
  add_row(reader, sheet, &store_edge(reader->result, graph, &wanted)->cost);
}

static void read_path(struct reader *reader, const struct sheet *sheet, struct function *function) {
  struct path wanted = {.graph = graph_of(reader, sheet, function),
                        .number = number_list(reader, sheet, 1),
                        .start = word(reader, sheet, 2),
                        .end = word(reader, sheet, 3),
                        .nodes = number_list(reader, sheet, 4),
                        .lines = number_list(reader, sheet, 5)};
  add_row(reader, sheet, &store_path(reader->result, &wanted)->cost);
}

/* clang-format off */
static const struct file_layout layouts[] = {
  {"functions.csv", 0, "file", "calls",
   {"line", "?min_ns", "?p50_ns", "?p99_ns", "?max_ns"}, read_function},
  {"sites.csv", LOAD_SITES, "function_file", "calls",
   {"kind", "file", "line", "thread", "thread_name"}, read_site},
  {"callpaths.csv", LOAD_CALLPATHS, "file", "calls",
   {"id", "parent"}, read_chain},
  {"histograms.csv", LOAD_HISTOGRAMS, "file", NULL,
   {"low_ns", "high_ns", "count"}, read_bucket},
  {"nodes.csv", LOAD_GRAPHS, "file", "count",
   {"graph_hash", "node", "kind", "line"}, read_node},
  {"edges.csv", LOAD_GRAPHS, "file", "count",
   {"graph_hash", "from", "to", "kind", "?from_line", "?to_line"}, read_edge},
  {"paths.csv", LOAD_GRAPHS, "file", "count",
   {"graph_hash", "path", "start", "end", "nodes", "lines"}, read_path},
};
/* clang-format on */

/* Columns may be deleted on purpose, but renamed ones must not vanish without a word. */
static void say_if_times_are_lost(const struct reader *reader, const struct sheet *sheet) {
  bool was_timed = *result_fact(reader->input->facts, "compensated") != '\0';
  if (was_timed && sheet_optional_column(sheet, "self_time_ns") == NO_COLUMN)
    say("%s/%s has no column self_time_ns, though the run was timed", reader->input->directory,
        reader->layout->name);
}

static void read_header(const struct sheet *sheet, void *context) {
  struct reader *reader = context;
  const struct file_layout *layout = reader->layout;
  reader->name = sheet_column(sheet, "function");
  reader->symbol = sheet_column(sheet, "symbol");
  reader->file = sheet_column(sheet, layout->file_column);
  for (int i = 0; i < FIELD_LIMIT && layout->fields[i]; i++) {
    const char *field = layout->fields[i];
    reader->fields[i] =
        *field == '?' ? sheet_optional_column(sheet, field + 1) : sheet_column(sheet, field);
  }
  if (layout->count_column) {
    columns_add_measures(reader->result, sheet, result_fact(reader->input->facts, "events"));
    cost_columns_bind(&reader->cost, reader->result, sheet, "", layout->count_column);
  }
  if (layout->count_column && layout->read != read_edge)
    say_if_times_are_lost(reader, sheet);
  reader->ranks = NO_COLUMN;
  if (layout->read == read_function && reader->input->facts->processes > 1) {
    reader->ranks = sheet_column(sheet, "ranks");
    cost_columns_bind(&reader->least, reader->result, sheet, "rank_min_", "calls");
    cost_columns_bind(&reader->most, reader->result, sheet, "rank_max_", "calls");
  }
}

static void read_row(const struct sheet *sheet, void *context) {
  struct reader *reader = context;
  if (!*sheet_text(sheet, reader->symbol) && *sheet_text(sheet, reader->name))
    sheet_die(sheet, "'%s' has no symbol; if it is a row of totals, remove it",
              sheet_text(sheet, reader->name));
  struct function *function =
      store_function(reader->result, sheet_text(sheet, reader->name),
                     sheet_text(sheet, reader->symbol), sheet_text(sheet, reader->file));
  bool must_be_listed = reader->layout->part & ~LOAD_GRAPHS;
  if (must_be_listed && function->listed_at != reader->result->processes)
    sheet_die(sheet,
              "'%s' has no row with this symbol and file in functions.csv; if that is not cut off, "
              "remove this row",
              function->name);
  reader->layout->read(reader, sheet, function);
}

/* Stores `chain`, after those of its callers that are not stored yet. */
static void link_chain(struct reader *reader, struct chain *chain, GHashTable *by_id,
                       GPtrArray *waiting) {
  while (chain && !chain->callpath) {
    g_ptr_array_add(waiting, chain);
    int64_t parent_id = chain->parent_id;
    chain = g_hash_table_lookup(by_id, &parent_id);
    if ((!chain && parent_id != MISSING) || waiting->len > reader->chains->len)
      die("%s/callpaths.csv: parent %" G_GINT64_FORMAT " %s", reader->input->directory, parent_id,
          chain ? "is its own caller" : "has no row; the file is cut off or rows were deleted");
  }
  for (struct callpath *parent = chain ? chain->callpath : NULL; waiting->len > 0;) {
    chain = g_ptr_array_steal_index(waiting, waiting->len - 1);
    parent = chain->callpath = store_callpath(reader->result, parent, chain->function);
    add_cost(reader, &parent->cost, &chain->cost);
  }
}

static void link_chains(struct reader *reader) {
  g_autoptr(GHashTable) by_id = g_hash_table_new(g_int64_hash, g_int64_equal);
  g_autoptr(GPtrArray) waiting = g_ptr_array_new();
  for (unsigned i = 0; i < reader->chains->len; i++) {
    struct chain *chain = &g_array_index(reader->chains, struct chain, i);
    if (!g_hash_table_insert(by_id, &chain->id, chain))
      die("%s/callpaths.csv: two rows have id %" G_GINT64_FORMAT, reader->input->directory,
          chain->id);
  }
  for (unsigned i = 0; i < reader->chains->len; i++)
    link_chain(reader, &g_array_index(reader->chains, struct chain, i), by_id, waiting);
}

static size_t read_file(struct result *result, const struct input *input,
                        const struct file_layout *layout) {
  g_autofree char *path = g_build_filename(input->directory, layout->name, NULL);
  struct sheet_extent extent = facts_extent(input->facts, layout->name);
  /* A result may have been written with no graphs. Without any other file, a sum would be short. */
  bool may_be_absent = !input->summing || (layout->part == LOAD_GRAPHS && extent.rows <= 0);
  if (layout->part && (!(input->parts & layout->part) || (may_be_absent && access(path, F_OK))))
    return 0;
  g_autoptr(GArray) chains = g_array_new(FALSE, FALSE, sizeof(struct chain));
  struct reader reader = {.result = result, .input = input, .layout = layout, .chains = chains};
  reader.scratch.exhausted = store_arena(result)->exhausted;
  sheet_read(path, &(struct sheet_handler){.header = read_header,
                                           .row = read_row,
                                           .context = &reader,
                                           .written = &extent,
                                           .activity = input->summing ? NULL : layout->name});
  link_chains(&reader);
  cost_columns_clear(&reader.cost);
  cost_columns_clear(&reader.least);
  cost_columns_clear(&reader.most);
  pi_arena_release(&reader.scratch);
  return reader.different_counts;
}

size_t rows_read(struct result *result, const struct input *input) {
  size_t different_counts = 0;
  for (size_t i = 0; i < G_N_ELEMENTS(layouts); i++)
    different_counts += read_file(result, input, &layouts[i]);
  return different_counts;
}
