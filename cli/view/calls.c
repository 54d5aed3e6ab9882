#include "cli/view/calls.h"

#include "cli/base/order.h"
#include "cli/result/store.h"

static unsigned caller_index(const struct call *call) {
  return call->caller ? call->caller->index : UINT_MAX;
}

static int by_pair(gconstpointer first, gconstpointer second) {
  const struct call *a = first, *b = second;
  if (a->caller != b->caller)
    return caller_index(a) < caller_index(b) ? -1 : 1;
  return ASCENDING(a->callee->index, b->callee->index);
}

/* One for each call path and each recursion. */
static GArray *parts_of(const struct result *result) {
  GArray *parts = g_array_new(FALSE, FALSE, sizeof(struct call));
  for (struct callpath *row = result->first_root; row; row = callpath_next(row)) {
    struct call call = {row->parent ? row->parent->function : NULL, row->function, row->cost, 0};
    call.cost.count = MAX(call.cost.count - row->recursive_calls, 0);
    g_array_append_val(parts, call);
  }
  for (unsigned i = 0; i < result->recursions->len; i++) {
    const struct recursion *row = result->recursions->pdata[i];
    struct call call = {.caller = store_find_function(result, row->caller_symbol, row->caller_file),
                        .callee = row->function,
                        .recursive = row->cost.count};
    if (call.recursive > 0)
      g_array_append_val(parts, call);
  }
  g_array_sort(parts, by_pair);
  return parts;
}

GArray *calls_of(const struct result *result) {
  g_autoptr(GArray) parts = parts_of(result);
  g_autofree bool *has_caller = g_new0(bool, result->functions->len);
  GArray *calls = g_array_new(FALSE, FALSE, sizeof(struct call));
  for (unsigned i = 0; i < parts->len; i++) {
    const struct call *part = &g_array_index(parts, struct call, i);
    if (!part->caller && !has_caller[part->callee->index])
      continue;
    has_caller[part->callee->index] = true;
    if (i == 0 || by_pair(part - 1, part) != 0)
      g_array_append_vals(calls, &(struct call){.caller = part->caller, .callee = part->callee}, 1);
    struct call *call = &g_array_index(calls, struct call, calls->len - 1);
    cost_add(store_arena(result), &call->cost, &part->cost);
    call->recursive = value_sum(call->recursive, part->recursive);
  }
  for (unsigned i = 0; i < calls->len; i++) {
    struct call *call = &g_array_index(calls, struct call, i);
    call->cost.count = value_sum(call->cost.count, call->recursive);
  }
  return calls;
}
