#include "cli/result/fold.h"

#include "cli/result/balances.h"
#include "cli/result/store.h"
#include "cli/result/summary.h"

/* What becomes of one function's self figures. Call paths are of no one thread and sites are of no
 * one caller, so a site gains only where that leaves no doubt; else its self figures are lost. */
struct estate {
  struct function *heir; /* a caller that gets some */
  bool divided;          /* not all goes to that one */
};

static const struct cost unknown;

/* Null if there is none, or several. A null `thread` stands for any. */
static struct site *only_timed_site(const struct function *function, const char *thread) {
  struct site *found = NULL;
  for (struct site *site = function->sites; site; site = site->next) {
    if ((thread && site->thread != thread) || !cost_has_figures(&site->cost))
      continue;
    if (found)
      return NULL;
    found = site;
  }
  return found;
}

static void lose_self_of_sites(struct pi_arena *arena, const struct function *function) {
  for (struct site *site = function->sites; site; site = site->next)
    cost_add_self(arena, &site->cost, &unknown);
}

/* `total` is a function or a call path. */
#define STACK_BALANCES(total, part, scope)                                                         \
  (balance_stack(&(total)->over_threads.of[scope], &(part)->over_threads.of[scope]),               \
   balance_stack(&(total)->over_ranks.of[scope], &(part)->over_ranks.of[scope]))

static void hand_up(struct pi_arena *arena, const struct callpath *row, struct callpath *caller,
                    const struct estate *estate) {
  struct function *heir = caller->function;
  heir->has_inherited = true;
  cost_add_self(arena, &caller->cost, &row->cost);
  cost_add_self(arena, &heir->cost, &row->cost);
  STACK_BALANCES(caller, row, SELF);
  STACK_BALANCES(heir, row, SELF);
  cost_add_self(arena, &heir->least, &unknown);
  cost_add_self(arena, &heir->most, &unknown);
  struct site *site = only_timed_site(heir, NULL);
  if (site)
    cost_add_self(arena, &site->cost, &row->cost);
  else if (estate->divided)
    lose_self_of_sites(arena, heir);
}

static void hand_up_by_thread(struct pi_arena *arena, const struct function *function,
                              const struct function *heir) {
  for (const struct site *site = function->sites; site; site = site->next) {
    if (!cost_has_figures(&site->cost))
      continue;
    struct site *caller = only_timed_site(heir, site->thread);
    if (caller)
      cost_add_self(arena, &caller->cost, &site->cost);
    else
      lose_self_of_sites(arena, heir);
  }
}

static bool folds(const struct callpath *row, const bool *untimed) {
  return untimed[row->function->index] && cost_has_figures(&row->cost);
}

/* Returns, for each row, the one that its callees now hang under. Rows that move are added to the
 * end of the array, or to rows that were there. */
static struct callpath **rehang(struct result *result, const bool *untimed,
                                struct estate *estates) {
  unsigned count = result->callpaths->len;
  struct callpath **homes = g_new0(struct callpath *, count);
  for (unsigned i = 0; i < count; i++) {
    struct callpath *row = result->callpaths->pdata[i];
    struct callpath *caller = row->parent ? homes[row->parent->index] : NULL;
    if (folds(row, untimed)) {
      struct estate *estate = &estates[row->function->index];
      estate->divided |= !caller || (estate->heir && estate->heir != caller->function);
      estate->heir = caller ? caller->function : estate->heir;
      homes[i] = caller;
    } else if ((homes[i] = store_callpath(result, caller, row->function)) != row) {
      cost_add(store_arena(result), &homes[i]->cost, &row->cost);
      homes[i]->recursive_calls += row->recursive_calls;
      for (enum scope scope = 0; scope < SCOPE_COUNT; scope++)
        STACK_BALANCES(homes[i], row, scope);
    }
  }
  return homes;
}

static void fold_callpaths(struct result *result, const bool *untimed, struct estate *estates) {
  GPtrArray *rows = result->callpaths;
  unsigned count = rows->len, kept = 0;
  g_autofree struct callpath **homes = rehang(result, untimed, estates);
  for (unsigned i = 0; i < rows->len; i++) {
    struct callpath *row = rows->pdata[i];
    if (i >= count || (homes[i] && homes[i] == row)) {
      row->index = kept;
      rows->pdata[kept++] = row;
    } else if (homes[i] && folds(row, untimed)) {
      hand_up(store_arena(result), row, homes[i], &estates[row->function->index]);
    }
  }
  g_ptr_array_set_size(rows, (gint)kept);
}

/* The cells that follow from timing. */
static void keep_only_counts(enum pi_file_id file, void *cells) {
  PI_FOR_EACH_COLUMN(column, file) {
    if (pi_is_cost(column))
      PI_CELL(struct cost, cells, column).figure_count = 0;
    else if (column->type == PI_TYPE_BALANCES)
      PI_CELL(struct pi_balances, cells, column) = (struct pi_balances){0};
    else if (column->type == PI_TYPE_BUCKETS)
      PI_CELL(struct pi_bucket_list, cells, column).count = 0;
    else if (column->when & (PI_WHEN_TIMED | PI_WHEN_SAMPLED))
      PI_CELL(int64_t, cells, column) = column->type == PI_TYPE_FLAG ? false : MISSING;
  }
}

/* Nothing tells which of an heir's values the cost belongs to. */
static void lose_self_of_values(struct result *result) {
  for (unsigned i = 0; i < result->values->len; i++) {
    struct value *value = result->values->pdata[i];
    if (value->function->has_inherited)
      cost_add_self(store_arena(result), &value->cost, &unknown);
  }
}

void result_fold(struct result *result, const bool *untimed) {
  g_autofree struct estate *estates = g_new0(struct estate, result->functions->len);
  fold_callpaths(result, untimed, estates);
  for (unsigned i = 0; i < result->functions->len; i++) {
    struct function *function = result->functions->pdata[i], *heir = estates[i].heir;
    if (!untimed[i] || !cost_has_figures(&function->cost))
      continue;
    if (heir && !estates[i].divided && !only_timed_site(heir, NULL))
      hand_up_by_thread(store_arena(result), function, heir);
    function->folded = true;
    function->histogram.count = function->slowest_count = 0;
    keep_only_counts(PI_FILE_FUNCTIONS, function);
    for (struct site *site = function->sites; site; site = site->next)
      keep_only_counts(PI_FILE_SITES, site);
  }
  lose_self_of_values(result);
  link_call_tree(result);
}

void result_fold_like(struct result *result, const struct result *other) {
  g_autofree bool *untimed = g_new0(bool, result->functions->len);
  for (unsigned i = 0; i < result->functions->len; i++) {
    const struct function *function = result->functions->pdata[i];
    const struct function *twin = store_find_function(other, function->symbol, function->file);
    untimed[i] = twin && function_counted_only(twin);
  }
  result_fold(result, untimed);
}
