#include "cli/result/store.h"

#include "cli/base/message.h"

#include <string.h>

/* Numbers and addresses, the first of which tells the kinds of row apart. */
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

static void out_of_memory(void) {
  die("out of memory");
}

static void free_graph(gpointer pointer) {
  struct graph *graph = pointer;
  g_ptr_array_unref(graph->nodes);
  g_ptr_array_unref(graph->edges);
  g_ptr_array_unref(graph->paths);
}

static void free_fact(gpointer pointer) {
  struct fact *fact = pointer;
  g_free(fact->key);
  g_free(fact->value);
  g_free(fact);
}

struct result *result_new(void) {
  struct store *store = g_new0(struct store, 1);
  store->arena.exhausted = out_of_memory;
  store->texts = g_hash_table_new(g_str_hash, g_str_equal);
  store->functions = g_hash_table_new(hash_function, same_function);
  store->rows = g_hash_table_new(hash_key, same_key);
  struct result *result = PI_NEW(&store->arena, struct result, 1);
  *result = (struct result){.measures = g_ptr_array_new(),
                            .functions = g_ptr_array_new(),
                            .sites = g_ptr_array_new(),
                            .callpaths = g_ptr_array_new(),
                            .graphs = g_ptr_array_new_with_free_func(free_graph),
                            .facts = g_ptr_array_new_with_free_func(free_fact),
                            .notes = g_ptr_array_new(),
                            .store = store};
  return result;
}

void result_free(struct result *result) {
  GPtrArray *arrays[] = {result->measures, result->functions, result->sites, result->callpaths,
                         result->graphs,   result->facts,     result->notes};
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
  g_autofree char *valid = g_utf8_make_valid(text, -1);
  stored = g_hash_table_lookup(result->store->texts, valid);
  if (!stored) {
    stored = pi_arena_string(store_arena(result), valid);
    g_hash_table_add(result->store->texts, stored);
  }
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

static struct function *add_function(struct result *result, const char *name, const char *symbol,
                                     const char *file) {
  struct function wanted = {.name = store_text(result, name),
                            .symbol = store_text(result, symbol),
                            .file = store_text(result, file),
                            .index = result->functions->len,
                            .min_ns = MISSING,
                            .p50_ns = MISSING,
                            .p99_ns = MISSING,
                            .max_ns = MISSING};
  /* It is known after all if storing its text has repaired bytes that were not UTF-8. */
  struct function *function = g_hash_table_lookup(result->store->functions, &wanted);
  if (!function) {
    function = pi_arena_copy(store_arena(result), &wanted, sizeof wanted);
    g_hash_table_add(result->store->functions, function);
    g_ptr_array_add(result->functions, function);
  }
  return function;
}

struct function *store_function(struct result *result, const char *name, const char *symbol,
                                const char *file) {
  struct function *function = guess_function(result, symbol, file);
  if (!function)
    function = g_hash_table_lookup(result->store->functions,
                                   &(struct function){.symbol = symbol, .file = file});
  if (!function)
    function = add_function(result, name, symbol, file);
  result->store->recent = function;
  return function;
}

/* A function has at most a thousand buckets, so inserting in order is cheap. */
struct bucket *store_bucket(struct result *result, struct function *function, int64_t low_ns) {
  unsigned at = 0;
  for (unsigned end = function->bucket_count; at < end;) {
    unsigned middle = (at + end) / 2;
    if (function->buckets[middle].low_ns < low_ns)
      at = middle + 1;
    else
      end = middle;
  }
  if (at < function->bucket_count && function->buckets[at].low_ns == low_ns)
    return &function->buckets[at];
  if (function->bucket_count == function->bucket_capacity) {
    function->bucket_capacity = 2 * function->bucket_capacity + 2;
    struct bucket *larger = PI_NEW(store_arena(result), struct bucket, function->bucket_capacity);
    for (unsigned i = 0; i < function->bucket_count; i++)
      larger[i] = function->buckets[i];
    function->buckets = larger;
  }
  struct bucket *bucket = &function->buckets[at];
  memmove(bucket + 1, bucket, (function->bucket_count++ - at) * sizeof *bucket);
  *bucket = (struct bucket){.low_ns = low_ns, .high_ns = MISSING};
  return bucket;
}

/* The row with this key; if there is none, a copy of `wanted`, appended to `list`. */
static void *find_or_add(struct result *result, const struct key *key, GPtrArray *list,
                         const void *wanted, size_t size) {
  void *row = g_hash_table_lookup(result->store->rows, key);
  if (!row) {
    row = pi_arena_copy(store_arena(result), wanted, size);
    g_hash_table_insert(result->store->rows, pi_arena_copy(store_arena(result), key, sizeof *key),
                        row);
    g_ptr_array_add(list, row);
  }
  return row;
}

struct site *store_site(struct result *result, const struct site *wanted) {
  struct key key = {{WORD(result->sites), WORD(wanted->function), WORD(wanted->kind),
                     WORD(wanted->file), WORD(wanted->thread), (uint64_t)wanted->line}};
  unsigned known = result->sites->len;
  struct site *site = find_or_add(result, &key, result->sites, wanted, sizeof *wanted);
  if (result->sites->len > known) {
    site->next = site->function->sites;
    site->function->sites = site;
  }
  return site;
}

struct callpath *store_callpath(struct result *result, struct callpath *parent,
                                struct function *function) {
  struct key key = {{WORD(result->callpaths), WORD(parent), WORD(function)}};
  struct callpath wanted = {.function = function,
                            .parent = parent,
                            .depth = parent ? parent->depth + 1 : 0,
                            .index = result->callpaths->len};
  return find_or_add(result, &key, result->callpaths, &wanted, sizeof wanted);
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
                            .paths = g_ptr_array_new()};
    g_ptr_array_add(result->graphs, *link);
  }
  return *link;
}

struct node *store_node(struct result *result, const struct node *wanted) {
  const struct graph *graph = wanted->graph;
  struct key key = {{WORD(graph->nodes), (uint64_t)wanted->number}};
  return find_or_add(result, &key, graph->nodes, wanted, sizeof *wanted);
}

struct edge *store_edge(struct result *result, struct graph *graph, const struct edge *wanted) {
  struct key key = {
      {WORD(graph->edges), (uint64_t)wanted->from, (uint64_t)wanted->to, WORD(wanted->kind)}};
  return find_or_add(result, &key, graph->edges, wanted, sizeof *wanted);
}

struct path *store_path(struct result *result, const struct path *wanted) {
  GPtrArray *paths = wanted->graph->paths;
  struct key key = {{WORD(paths), WORD(wanted->number), WORD(wanted->start), WORD(wanted->end),
                     WORD(wanted->nodes)}};
  return find_or_add(result, &key, paths, wanted, sizeof *wanted);
}
