#include "cli/result/summary.h"

#include "cli/base/symbol.h"
#include "cli/result/store.h"
#include "common/results/percentile.h"

#include <string.h>

#define SHORT_SIGNATURE_SIZE 80

#define HISTOGRAM_OF(row)                                                                          \
  (&(struct pi_histogram){(row)->histogram.buckets, (row)->histogram.count, (row)->min_ns,         \
                          (row)->max_ns})

/* A site that had all of the calls can do with its function's histogram. */
static void fill_percentiles(struct function *function) {
  pi_fill_percentiles(PI_FILE_FUNCTIONS, function, HISTOGRAM_OF(function));
  for (struct site *site = function->sites; site; site = site->next) {
    bool is_alone = site == function->sites && !site->next && site->max_ns != MISSING;
    pi_fill_percentiles(PI_FILE_SITES, site,
                        is_alone ? HISTOGRAM_OF(function) : HISTOGRAM_OF(site));
  }
}

static void summarize_function(const struct result *result, struct function *function) {
  fill_percentiles(function);
  for (struct graph *graph = function->graphs; graph; graph = graph->next) {
    for (unsigned i = 0; i < graph->nodes->len; i++) {
      struct node *node = graph->nodes->pdata[i];
      if (!*node->source_file && node->line)
        node->source_file = function->file;
    }
  }
  if (function->processes == result->processes)
    return;
  struct cost *least = &function->least;
  least->count = 0;
  for (unsigned measure = 0; measure < least->figure_count; measure++)
    for (int scope = 0; scope < SCOPE_COUNT; scope++)
      least->figures[measure].value[scope] = MIN(least->figures[measure].value[scope], 0);
}

/* Ever longer labels, of which each function gets the first that is its own. */
enum label_detail {
  SHORT_SIGNATURE,
  WITH_BASE_NAME,
  WITH_FILE,
  SIGNATURE,
  WITH_SYMBOL,
  LABEL_DETAIL_COUNT,
};

/* The present label if the function has no signature of at most this length. */
static char *signature_label(const struct function *function, size_t longest) {
  g_autofree char *signature = symbol_signature(function->symbol);
  if (!*signature)
    return g_strdup(function->label);
  g_autofree char *after_return_type = g_strconcat(" ", function->name, "<", NULL);
  const char *start = strstr(signature, after_return_type);
  start = start ? start + 1 : signature;
  return g_strdup(strlen(start) <= longest ? start : function->label);
}

static char *longer_label(const struct function *function, enum label_detail detail) {
  if (detail == SHORT_SIGNATURE || detail == SIGNATURE)
    return signature_label(function, detail == SIGNATURE ? SIZE_MAX : SHORT_SIGNATURE_SIZE);
  const char *slash = strrchr(function->file, '/');
  const char *file = slash && detail == WITH_BASE_NAME ? slash + 1 : function->file;
  if (!*file)
    return g_strdup_printf("%s [%s]", function->name,
                           detail == WITH_SYMBOL ? function->symbol : "no file");
  if (detail == WITH_SYMBOL)
    return g_strdup_printf("%s [%s in %s]", function->name, function->symbol, file);
  return g_strdup_printf("%s [%s:%" G_GINT64_FORMAT "]", function->name, file, function->line);
}

/* Returns whether any label was shared. */
static bool lengthen_shared_labels(struct result *result, enum label_detail detail) {
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  g_autoptr(GHashTable) shared = g_hash_table_new(NULL, NULL);
  for (unsigned i = 0; i < result->functions->len; i++) {
    const struct function *function = result->functions->pdata[i];
    if (!g_hash_table_add(seen, (char *)function->label))
      g_hash_table_add(shared, (char *)function->label);
  }
  for (unsigned i = 0; i < result->functions->len; i++) {
    struct function *function = result->functions->pdata[i];
    if (g_hash_table_contains(shared, function->label)) {
      g_autofree char *label = longer_label(function, detail);
      function->label = store_text(result, label);
    }
  }
  return g_hash_table_size(shared) > 0;
}

void link_call_tree(struct result *result) {
  result->first_root = NULL;
  for (unsigned i = 0; i < result->callpaths->len; i++)
    ((struct callpath *)result->callpaths->pdata[i])->first_child = NULL;
  for (unsigned i = result->callpaths->len; i-- > 0;) {
    struct callpath *callpath = result->callpaths->pdata[i];
    struct callpath **first =
        callpath->parent ? &callpath->parent->first_child : &result->first_root;
    callpath->next_sibling = *first;
    *first = callpath;
  }
  int64_t id = 0;
  for (struct callpath *row = result->first_root; row; row = callpath_next(row)) {
    row->id = ++id;
    row->parent_id = row->parent ? row->parent->id : MISSING;
    row->depth = row->parent ? row->parent->depth + 1 : 0;
  }
}

void summarize(struct result *result) {
  for (unsigned i = 0; i < result->functions->len; i++) {
    struct function *function = result->functions->pdata[i];
    function->label = function->name;
    summarize_function(result, function);
  }
  for (unsigned i = 0; i < result->values->len; i++) {
    struct value *value = result->values->pdata[i];
    pi_fill_percentiles(PI_FILE_VALUES, value, HISTOGRAM_OF(value));
  }
  enum label_detail detail = SHORT_SIGNATURE;
  while (detail < LABEL_DETAIL_COUNT && lengthen_shared_labels(result, detail))
    detail++;
  link_call_tree(result);
}
