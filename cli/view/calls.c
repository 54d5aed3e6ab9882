#include "cli/view/calls.h"

#include "cli/result/store.h"

static int by_pair(gconstpointer first, gconstpointer second) {
  const struct callpath *a = *(struct callpath *const *)first;
  const struct callpath *b = *(struct callpath *const *)second;
  if (a->parent->function != b->parent->function)
    return a->parent->function->index < b->parent->function->index ? -1 : 1;
  return (a->function->index > b->function->index) - (a->function->index < b->function->index);
}

GArray *calls_of(const struct result *result) {
  g_autoptr(GPtrArray) rows = g_ptr_array_new();
  for (struct callpath *row = result->first_root; row; row = callpath_next(row))
    if (row->parent)
      g_ptr_array_add(rows, row);
  g_ptr_array_sort(rows, by_pair);
  GArray *calls = g_array_new(FALSE, FALSE, sizeof(struct call));
  for (unsigned i = 0; i < rows->len; i++) {
    const struct callpath *row = rows->pdata[i];
    struct call call = {.caller = row->parent->function, .callee = row->function};
    if (i == 0 || by_pair(&rows->pdata[i - 1], &rows->pdata[i]) != 0)
      g_array_append_val(calls, call);
    cost_add(store_arena(result), &g_array_index(calls, struct call, calls->len - 1).cost,
             &row->cost);
  }
  return calls;
}
