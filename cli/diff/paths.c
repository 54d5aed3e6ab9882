#include "cli/diff/paths.h"

#include <string.h>

static bool has_graph(const struct function *function, const char *hash) {
  for (const struct graph *graph = function ? function->graphs : NULL; graph; graph = graph->next)
    if (strcmp(graph->hash, hash) == 0)
      return true;
  return false;
}

/* A function that has only graphs has no line of its own. A path from its entry starts there. */
static int64_t first_line(const struct graph *graph) {
  for (unsigned i = 0; i < graph->paths->len && graph->function->line == 0; i++) {
    const struct path *path = graph->paths->pdata[i];
    if (strcmp(path->start, "entry") == 0)
      return g_ascii_strtoll(path->lines, NULL, 10);
  }
  return graph->function->line;
}

static char *identity(const struct path *path, bool by_lines, int64_t origin) {
  GString *key = g_string_new(NULL);
  g_string_printf(key, "%s,%s,", path->start, path->end);
  if (!by_lines) {
    g_string_append_printf(key, "%s,%s,%s", path->graph->hash, path->number, path->nodes);
    return g_string_free(key, FALSE);
  }
  g_auto(GStrv) lines = g_strsplit(path->lines, " ", -1);
  for (char **line = lines; *line; line++)
    g_string_append_printf(key, " %.0f", g_ascii_strtod(*line, NULL) - (double)origin);
  return g_string_free(key, FALSE);
}

struct pairing {
  const struct comparison *comparison;
  struct change *function;
  GArray *changes;
  int64_t origin;        /* the first line of the graph being added */
  GHashTable *positions; /* from a path's identity to its index in `changes`, plus 1 */
};

static void add_path(struct pairing *pairing, enum side side, const struct path *path,
                     bool by_lines) {
  g_autofree char *key = identity(path, by_lines, pairing->origin);
  unsigned position = GPOINTER_TO_UINT(g_hash_table_lookup(pairing->positions, key));
  if (position == 0) {
    struct change change = {.graph_changed = by_lines};
    memcpy((void *)change.functions, (void *)pairing->function->functions, sizeof change.functions);
    position = g_array_append_val(pairing->changes, change)->len;
    g_hash_table_insert(pairing->positions, g_steal_pointer(&key), GUINT_TO_POINTER(position));
  }
  struct change *change = &g_array_index(pairing->changes, struct change, position - 1);
  change->path = path;
  change_add(change, pairing->comparison, side, &path->cost);
}

static void add_side(struct pairing *pairing, enum side side) {
  const struct function *function = pairing->function->functions[side];
  const struct function *other = pairing->function->functions[side == OLD ? NEW : OLD];
  for (const struct graph *graph = function ? function->graphs : NULL; graph; graph = graph->next) {
    bool changed = other && other->graphs && !has_graph(other, graph->hash);
    pairing->origin = first_line(graph);
    pairing->function->graph_changed |= changed;
    for (unsigned i = 0; i < graph->paths->len; i++)
      add_path(pairing, side, graph->paths->pdata[i], changed);
  }
}

/* A function that ran without a path profile did not lose or gain its paths. */
static bool ran_without_paths(const struct function *function) {
  if (!function || function->cost.count == 0)
    return false;
  for (const struct graph *graph = function->graphs; graph; graph = graph->next)
    if (graph->paths->len > 0)
      return false;
  return true;
}

GArray *changes_of_paths(const struct comparison *comparison, GArray *functions) {
  g_autoptr(GHashTable) positions = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  struct pairing pairing = {.comparison = comparison,
                            .changes = g_array_new(FALSE, FALSE, sizeof(struct change)),
                            .positions = positions};
  for (unsigned i = 0; i < functions->len; i++) {
    pairing.function = &g_array_index(functions, struct change, i);
    unsigned before = pairing.changes->len;
    add_side(&pairing, OLD);
    add_side(&pairing, NEW);
    if (ran_without_paths(pairing.function->functions[OLD]) ||
        ran_without_paths(pairing.function->functions[NEW]))
      g_array_set_size(pairing.changes, before);
    g_hash_table_remove_all(positions);
  }
  changes_sort(pairing.changes);
  return pairing.changes;
}
