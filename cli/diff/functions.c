#include "cli/diff/functions.h"

#include "cli/base/text.h"

/* Ever looser, so that a function is still found after a build in another directory, a move to
 * another file or a change of its parameters. */
enum likeness {
  SAME_FILE,
  SAME_FILE_NAME,
  SAME_SYMBOL,
  SAME_NAME,
  LIKENESS_COUNT,
};

static char *identity(const struct function *function, enum likeness likeness) {
  if (likeness >= SAME_SYMBOL)
    return g_strdup(likeness == SAME_NAME ? function->name : function->symbol);
  g_autofree char *file_name = text_place(function->file, 0);
  return g_strconcat(function->symbol, "\n", likeness == SAME_FILE ? function->file : file_name,
                     NULL);
}

struct candidates {
  unsigned counts[SIDE_COUNT];
  const struct function *functions[SIDE_COUNT];
};

/* `partners` is indexed by side, then like that side's functions. Only an unambiguous pair counts.
 */
static void pair_by(const struct comparison *comparison, enum likeness likeness,
                    const struct function **partners[SIDE_COUNT]) {
  g_autoptr(GHashTable) groups = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
  for (enum side side = OLD; side < SIDE_COUNT; side++) {
    const GPtrArray *functions = comparison->results[side]->functions;
    for (unsigned i = 0; i < functions->len; i++) {
      if (partners[side][i])
        continue;
      g_autofree char *key = identity(functions->pdata[i], likeness);
      struct candidates *group = g_hash_table_lookup(groups, key);
      if (!group) {
        group = g_new0(struct candidates, 1);
        g_hash_table_insert(groups, g_steal_pointer(&key), group);
      }
      group->counts[side]++;
      group->functions[side] = functions->pdata[i];
    }
  }
  GHashTableIter iterator;
  g_hash_table_iter_init(&iterator, groups);
  for (gpointer value; g_hash_table_iter_next(&iterator, NULL, &value);) {
    const struct candidates *group = value;
    if (group->counts[OLD] == 1 && group->counts[NEW] == 1) {
      partners[OLD][group->functions[OLD]->index] = group->functions[NEW];
      partners[NEW][group->functions[NEW]->index] = group->functions[OLD];
    }
  }
}

static void append_change(GArray *changes, const struct comparison *comparison,
                          const struct function *old, const struct function *new) {
  struct change change = {.functions = {old, new}};
  for (enum side side = OLD; side < SIDE_COUNT; side++)
    if (change.functions[side] && change.functions[side]->processes > 0)
      change_add(&change, comparison, side, &change.functions[side]->cost);
  g_array_append_val(changes, change);
}

GArray *changes_of_functions(const struct comparison *comparison) {
  const GPtrArray *old = comparison->results[OLD]->functions;
  const GPtrArray *new = comparison->results[NEW]->functions;
  g_autofree const struct function **of_old = g_new0(const struct function *, old->len);
  g_autofree const struct function **of_new = g_new0(const struct function *, new->len);
  for (enum likeness likeness = SAME_FILE; likeness < LIKENESS_COUNT; likeness++)
    pair_by(comparison, likeness, (const struct function **[]){of_old, of_new});
  GArray *changes = g_array_new(FALSE, FALSE, sizeof(struct change));
  for (unsigned i = 0; i < old->len; i++)
    append_change(changes, comparison, old->pdata[i], of_old[i]);
  for (unsigned i = 0; i < new->len; i++)
    if (!of_new[i])
      append_change(changes, comparison, NULL, new->pdata[i]);
  changes_sort(changes);
  return changes;
}
