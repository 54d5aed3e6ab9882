#include "cli/result/summary.h"

#include "cli/result/store.h"

#include <math.h>
#include <string.h>

#define SHORT_SIGNATURE_SIZE 80

/* The middle of the bucket that holds this fraction's call, by nearest rank. */
static int64_t percentile(const struct function *function, double fraction) {
  double total = 0;
  for (unsigned i = 0; i < function->bucket_count; i++)
    total += (double)function->buckets[i].count;
  double remaining = ceil(total * fraction - 1e-9);
  for (unsigned i = 0; i < function->bucket_count && total > 0; i++) {
    const struct bucket *bucket = &function->buckets[i];
    remaining -= (double)bucket->count;
    if (remaining <= 0)
      return CLAMP(bucket->low_ns + (bucket->high_ns - bucket->low_ns) / 2, function->min_ns,
                   function->max_ns);
  }
  return MISSING;
}

static void summarize_function(const struct result *result, struct function *function) {
  if (function->p50_ns == MISSING && function->max_ns != MISSING) {
    function->p50_ns = percentile(function, 0.50);
    function->p99_ns = percentile(function, 0.99);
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

/* The C++ ABI's demangler, from libsupc++. Its header is not C. */
char *demangle(const char *symbol, char *buffer, size_t *size,
               int *status) __asm__("__cxa_demangle");

/* The present label if the function has no signature of at most this length. */
static char *signature_label(const struct function *function, size_t longest) {
  g_autofree char *signature = g_str_has_prefix(function->symbol, "_Z")
                                   ? demangle(function->symbol, NULL, NULL, NULL)
                                   : NULL;
  if (!signature)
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

static void link_callpaths(struct result *result) {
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
}

void summarize(struct result *result) {
  for (unsigned i = 0; i < result->functions->len; i++) {
    struct function *function = result->functions->pdata[i];
    function->label = function->name;
    summarize_function(result, function);
  }
  enum label_detail detail = WITH_BASE_NAME;
  while (detail < LABEL_DETAIL_COUNT && lengthen_shared_labels(result, detail))
    detail++;
  link_callpaths(result);
}
