#include "cli/result/store.h"

#include "cli/base/message.h"

#include <string.h>

/* A row's list, its owner, and its key cells: numbers, or the addresses of stored text. */
struct key {
  uint64_t words[6];
};

struct store {
  struct pi_arena arena;
  GHashTable *texts, *functions, *rows;
  struct function *recent;
};

#define WORD(pointer) ((uint64_t)(uintptr_t)(pointer))

static guint hash_key(gconstpointer pointer) {
  const struct key *key = pointer;
  uint64_t hash = 0;
  for (size_t i = 0; i < G_N_ELEMENTS(key->words); i++)
    hash = (hash ^ (hash >> 29) ^ key->words[i]) * UINT64_C(0x9e3779b97f4a7c15);
  return (guint)(hash >> 32);
}

static gboolean same_key(gconstpointer first, gconstpointer second) {
  return memcmp(first, second, sizeof(struct key)) == 0;
}

static guint hash_function(gconstpointer pointer) {
  const struct function *function = pointer;
  return g_str_hash(function->symbol) * 1000003 + g_str_hash(function->file);
}

static bool function_is(const struct function *function, const char *symbol, const char *file) {
  return strcmp(function->symbol, symbol) == 0 && strcmp(function->file, file) == 0;
}

static gboolean same_function(gconstpointer first, gconstpointer second) {
  const struct function *other = second;
  return function_is(first, other->symbol, other->file);
}

static void free_graph(gpointer pointer) {
  struct graph *graph = pointer;
  g_ptr_array_unref(graph->nodes);
  g_ptr_array_unref(graph->edges);
  g_ptr_array_unref(graph->paths);
  g_ptr_array_unref(graph->code);
}

static void free_fact(gpointer pointer) {
  struct fact *fact = pointer;
  g_free(fact->key);
  g_free(fact->value);
  g_free(fact);
}

struct result *result_new(void) {
  struct store *store = g_new0(struct store, 1);
  store->arena.exhausted = die_of_no_memory;
  store->texts = g_hash_table_new(g_str_hash, g_str_equal);
  store->functions = g_hash_table_new(hash_function, same_function);
  store->rows = g_hash_table_new(hash_key, same_key);
  struct result *result = PI_NEW(&store->arena, struct result, 1);
  *result = (struct result){.measures = g_ptr_array_new(),
                            .functions = g_ptr_array_new(),
                            .sites = g_ptr_array_new(),
                            .values = g_ptr_array_new(),
                            .recursions = g_ptr_array_new(),
                            .lines = g_ptr_array_new(),
                            .callpaths = g_ptr_array_new(),
                            .graphs = g_ptr_array_new_with_free_func(free_graph),
                            .facts = g_ptr_array_new_with_free_func(free_fact),
                            .sources = g_ptr_array_new(),
                            .notes = g_ptr_array_new_with_free_func(g_free),
                            .store = store};
  return result;
}

void result_free(struct result *result) {
  GPtrArray *arrays[] = {result->measures,  result->functions, result->sites,     result->lines,
                         result->callpaths, result->graphs,    result->sources,   result->facts,
                         result->notes,     result->values,    result->recursions};
  for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++)
    g_ptr_array_unref(arrays[i]);
  struct store *store = result->store;
  g_hash_table_unref(store->texts);
  g_hash_table_unref(store->functions);
  g_hash_table_unref(store->rows);
  pi_arena_release(&store->arena);
  g_free(store);
}

struct pi_arena *store_arena(const struct result *result) {
  return &result->store->arena;
}

const char *store_text(struct result *result, const char *text) {
  char *stored = g_hash_table_lookup(result->store->texts, text);
  if (stored)
    return stored;
  if (!g_utf8_validate(text, -1, NULL)) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return store_text(result, valid);
  }
  stored = pi_arena_string(store_arena(result), text);
  g_hash_table_add(result->store->texts, stored);
  return stored;
}

int store_measure(struct result *result, const char *name) {
  name = store_text(result, name);
  if (result_measure(result, name) < 0)
    g_ptr_array_add(result->measures, (char *)name);
  return result_measure(result, name);
}

/* Rows mostly name the same function as the row before, or the one that followed it last time. */
static struct function *guess_function(struct result *result, const char *symbol,
                                       const char *file) {
  struct function *recent = result->store->recent;
  if (!recent || function_is(recent, symbol, file))
    return recent;
  struct function *next = result->functions->pdata[(recent->index + 1) % result->functions->len];
  return function_is(next, symbol, file) ? next : NULL;
}

struct function *store_find_function(const struct result *result, const char *symbol,
                                     const char *file) {
  return g_hash_table_lookup(result->store->functions,
                             &(struct function){.symbol = symbol, .file = file});
}

struct callpath *store_find_unmeasured(const struct result *result) {
  const struct function *heading = store_find_function(result, PI_UNMEASURED, "");
  return heading ? store_find_callpath(result, NULL, heading) : NULL;
}

static struct function *add_function(struct result *result, const struct pi_subject *subject) {
  const char *symbol = store_text(result, subject->symbol);
  const char *file = store_text(result, subject->file);
  /* It is known after all if storing its text has repaired bytes that were not UTF-8. */
  struct function *function = store_find_function(result, symbol, file);
  if (function)
    return function;
  function = PI_NEW(store_arena(result), struct function, 1);
  pi_clear_cells(PI_FILE_FUNCTIONS, function);
  function->processes = 0;
  function->name = store_text(result, subject->name);
  function->symbol = symbol;
  function->file = file;
  function->index = result->functions->len;
  g_hash_table_add(result->store->functions, function);
  g_ptr_array_add(result->functions, function);
  return function;
}

struct function *store_function(struct result *result, const struct pi_subject *subject) {
  struct function *function = guess_function(result, subject->symbol, subject->file);
  if (!function)
    function = store_find_function(result, subject->symbol, subject->file);
  if (!function)
    function = add_function(result, subject);
  result->store->recent = function;
  return function;
}

/* A list has at most a thousand buckets, so inserting in order is cheap. */
struct pi_bucket_cells *store_bucket(struct result *result, struct pi_bucket_list *list,
                                     const struct pi_bucket_cells *wanted) {
  unsigned at = 0;
  for (unsigned end = list->count; at < end;) {
    unsigned middle = (at + end) / 2;
    if (list->buckets[middle].low_ns < wanted->low_ns)
      at = middle + 1;
    else
      end = middle;
  }
  if (at < list->count && list->buckets[at].low_ns == wanted->low_ns)
    return &list->buckets[at];
  if (list->count == list->capacity) {
    list->capacity = 2 * list->capacity + 2;
    struct pi_bucket_cells *larger =
        PI_NEW(store_arena(result), struct pi_bucket_cells, list->capacity);
    for (unsigned i = 0; i < list->count; i++)
      larger[i] = list->buckets[i];
    list->buckets = larger;
  }
  struct pi_bucket_cells *bucket = &list->buckets[at];
  memmove(bucket + 1, bucket, (list->count++ - at) * sizeof *bucket);
  *bucket = (struct pi_bucket_cells){.low_ns = wanted->low_ns, .high_ns = wanted->high_ns};
  return bucket;
}

void store_buckets(struct result *result, struct pi_bucket_list *list,
                   const struct pi_bucket_list *part) {
  for (unsigned i = 0; i < part->count; i++) {
    struct pi_bucket_cells *bucket = store_bucket(result, list, &part->buckets[i]);
    bucket->count = value_sum(bucket->count, part->buckets[i].count);
  }
}

struct slow_call *store_slow_call(struct result *result, struct function *function,
                                  const struct pi_slow_call_cells *call) {
  int time = result_measure(result, pi_time_measures[PI_TIME_NS]);
  int preempted = result_measure(result, pi_time_measures[PI_PREEMPTED_NS]);
  int64_t time_ns = cost_value(&call->cost, time, INCLUSIVE);
  bool kind = pi_mostly_preempted(time_ns, cost_value(&call->cost, preempted, INCLUSIVE));
  unsigned at = 0, of_kind = 0, end = function->slowest_count;
  for (unsigned i = 0; i < function->slowest_count; i++) {
    const struct cost *cost = &function->slowest[i].cost;
    int64_t its_ns = cost_value(cost, time, INCLUSIVE);
    at += its_ns >= time_ns;
    if (pi_mostly_preempted(its_ns, cost_value(cost, preempted, INCLUSIVE)) == kind &&
        ++of_kind == PI_SLOWEST_CALLS)
      end = i; /* the one that gives way */
  }
  if (at > end)
    return NULL;
  if (!function->slowest)
    function->slowest = PI_NEW(store_arena(result), struct slow_call, PI_MOST_SLOW_CALLS);
  function->slowest_count += end == function->slowest_count;
  struct slow_call *row = &function->slowest[at];
  memmove(row + 1, row, (end - at) * sizeof *row);
  pi_clear_cells(PI_FILE_SLOWEST, row);
  return row;
}

static void *add_row(struct result *result, const struct key *key, GPtrArray *list, size_t size) {
  void *row = pi_arena_alloc(store_arena(result), size);
  g_hash_table_insert(result->store->rows, pi_arena_copy(store_arena(result), key, sizeof *key),
                      row);
  g_ptr_array_add(list, row);
  return row;
}

#define CALLPATH_KEY(result, parent, function)                                                     \
  (&(struct key){{WORD((result)->callpaths), WORD(parent), WORD(function)}})

struct callpath *store_find_callpath(const struct result *result, const struct callpath *parent,
                                     const struct function *function) {
  return g_hash_table_lookup(result->store->rows, CALLPATH_KEY(result, parent, function));
}

struct callpath *store_callpath(struct result *result, struct callpath *parent,
                                struct function *function) {
  struct callpath *row = store_find_callpath(result, parent, function);
  if (!row) {
    row = add_row(result, CALLPATH_KEY(result, parent, function), result->callpaths, sizeof *row);
    *row = (struct callpath){
        .function = function, .parent = parent, .index = result->callpaths->len - 1};
  }
  return row;
}

struct graph *store_graph(struct result *result, struct function *function, const char *hash) {
  hash = store_text(result, hash);
  struct graph **link = &function->graphs;
  while (*link && (*link)->hash != hash)
    link = &(*link)->next;
  if (!*link) {
    *link = PI_NEW(store_arena(result), struct graph, 1);
    **link = (struct graph){.function = function,
                            .hash = hash,
                            .nodes = g_ptr_array_new(),
                            .edges = g_ptr_array_new(),
                            .paths = g_ptr_array_new(),
                            .code = g_ptr_array_new()};
    g_ptr_array_add(result->graphs, *link);
  }
  return *link;
}

GPtrArray *store_list(const struct result *result, enum pi_file_id file,
                      const struct graph *graph) {
  if (graph)
    return file == PI_FILE_NODES   ? graph->nodes
           : file == PI_FILE_EDGES ? graph->edges
           : file == PI_FILE_PATHS ? graph->paths
                                   : graph->code;
  return file == PI_FILE_SITES        ? result->sites
         : file == PI_FILE_VALUES     ? result->values
         : file == PI_FILE_RECURSIONS ? result->recursions
         : file == PI_FILE_LINES      ? result->lines
                                      : result->sources;
}

/* After its cells, a row links to its graph or its function, and a site to the next. */
#define LINKS_TO(row, cells, link)                                                                 \
  G_STATIC_ASSERT(offsetof(struct row, link) == sizeof(struct pi_##cells##_cells) &&               \
                  sizeof(struct row) <= offsetof(struct row, link) + 2 * sizeof(void *))
LINKS_TO(site, site, function);
LINKS_TO(value, value, function);
LINKS_TO(recursion, recursion, function);
LINKS_TO(source_line, line, function);
LINKS_TO(node, node, graph);
LINKS_TO(edge, edge, graph);
LINKS_TO(path, path, graph);
LINKS_TO(code, code, graph);

/* `texts` is null if the text of `cells` is stored already. */
static struct key key_of(const GPtrArray *list, enum pi_file_id file,
                         const struct function *function, const void *cells, GHashTable *texts) {
  struct key key = {{WORD(list), WORD(function)}};
  size_t words = 2;
  PI_FOR_EACH_COLUMN(column, file) {
    if (column->merge != PI_MERGE_KEY || column->of_subject)
      continue;
    g_assert(words < G_N_ELEMENTS(key.words));
    if (pi_is_text(column)) {
      const char *text = PI_CELL(const char *, cells, column);
      key.words[words++] = WORD(texts ? g_hash_table_lookup(texts, text) : text);
    } else {
      key.words[words++] = PI_CELL(uint64_t, cells, column);
    }
  }
  return key;
}

void *store_find_row(const struct result *result, enum pi_file_id file,
                     const struct function *function, const struct graph *graph,
                     const void *cells) {
  struct key key =
      key_of(store_list(result, file, graph), file, function, cells, result->store->texts);
  return g_hash_table_lookup(result->store->rows, &key);
}

void *store_row(struct result *result, enum pi_file_id file, struct function *function,
                struct graph *graph, const void *cells, bool *is_new) {
  GPtrArray *list = store_list(result, file, graph);
  struct key key = key_of(list, file, function, cells, NULL);
  char *row = g_hash_table_lookup(result->store->rows, &key);
  *is_new = !row;
  if (row)
    return row;
  size_t size = pi_schemas[file].size;
  row = add_row(result, &key, list, size + 2 * sizeof(void *));
  pi_clear_cells(file, row);
  if (graph)
    *(struct graph **)(row + size) = graph;
  else
    *(struct function **)(row + size) = function;
  if (file == PI_FILE_SITES) {
    struct site *site = (struct site *)row;
    site->next = function->sites;
    function->sites = site;
  }
  return row;
}
