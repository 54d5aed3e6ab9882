#include "cli/diff/folding.h"

#include "cli/diff/functions.h"
#include "cli/result/fold.h"
#include "cli/view/measure.h"

static bool is_timed_only_in(const struct change *change, enum side side) {
  return change->present[OLD] && change->present[NEW] &&
         !function_counted_only(change->functions[side]) &&
         function_counted_only(change->functions[side == OLD ? NEW : OLD]);
}

/* `selected` is indexed like the functions, and null for those whose callers do not matter. */
static void find_callers(GHashTable *callers, const struct result *result, const bool *folded,
                         struct change *const *selected) {
  for (unsigned i = 0; i < result->callpaths->len; i++) {
    const struct callpath *row = result->callpaths->pdata[i];
    struct change *change = selected[row->function->index];
    while (change && row && folded[row->function->index])
      row = row->parent;
    if (change && row)
      g_hash_table_add(callers, row->function);
    else if (change)
      change->has_no_caller = true;
  }
}

static void fold_side(struct folding *folding, struct result *result, enum side side,
                      GArray *changes, const struct selection *selection) {
  g_autofree bool *folded = g_new0(bool, result->functions->len);
  g_autofree struct change **selected = g_new0(struct change *, result->functions->len);
  bool any = false;
  for (unsigned i = 0; i < changes->len; i++) {
    struct change *change = &g_array_index(changes, struct change, i);
    if (!is_timed_only_in(change, side))
      continue;
    unsigned index = change->functions[side]->index;
    any = folded[index] = true;
    selected[index] = change_is_selected(change, selection) ? change : NULL;
  }
  if (!any)
    return;
  find_callers(folding->callers, result, folded, selected);
  for (unsigned i = 0; i < result->functions->len; i++)
    if (selected[i])
      g_array_append_vals(folding->changes, selected[i], 1);
  result_fold(result, folded);
}

struct folding fold_alike(const struct comparison *comparison, const struct selection *selection) {
  struct folding folding = {g_array_new(FALSE, FALSE, sizeof(struct change)),
                            g_hash_table_new(NULL, NULL)};
  if (comparison->measures[NEW] == MEASURE_COUNT)
    return folding;
  g_autoptr(GArray) changes = changes_of_functions(comparison);
  for (enum side side = OLD; side < SIDE_COUNT; side++)
    fold_side(&folding, comparison->results[side], side, changes, selection);
  changes_sort(folding.changes);
  return folding;
}

bool folding_stands_in(const struct folding *folding, const struct change *change) {
  return g_hash_table_contains(folding->callers, change->functions[OLD]) ||
         g_hash_table_contains(folding->callers, change->functions[NEW]);
}

void folding_clear(struct folding *folding) {
  g_array_unref(folding->changes);
  g_hash_table_unref(folding->callers);
}
