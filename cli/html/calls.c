#include "cli/html/calls.h"

#include "cli/html/columns.h"
#include "cli/html/moments.h"
#include "cli/view/calls.h"
#include "cli/view/calls_row.h"
#include "cli/view/cause.h"

/* Each slow call has its whole call path, so they would be most of a large page. */
#define MOST_WITH_SLOW_CALLS 2000

static void append_tree(GString *page, const struct result *result) {
  if (result->callpaths->len == 0)
    return;
  json_object *tree = json_object_new_object();
  json_object *parents = put_array(tree, "parent");
  g_autoptr(GPtrArray) rows = g_ptr_array_new();
  g_ptr_array_add(rows, NULL); /* the whole run */
  push(parents, json_object_new_int(-1));
  for (unsigned i = 0; i < result->callpaths->len; i++) {
    struct callpath *callpath = result->callpaths->pdata[i];
    g_ptr_array_add(rows, callpath);
    push(parents, new_figure(callpath->parent ? callpath->parent->index + 1 : 0));
  }
  put(tree, "function", function_column(rows, offsetof(struct callpath, function)));
  put(tree, "calls", figure_column(rows, offsetof(struct callpath, cost.count)));
  put(tree, "recursive", figure_column(rows, offsetof(struct callpath, recursive_calls)));
  put(tree, "measures", measure_columns(result, rows, offsetof(struct callpath, cost)));
  append_block(page, tree, "calls");
}

static void append_pairs(GString *page, const struct result *result) {
  g_autoptr(GArray) calls = calls_of(result);
  g_autoptr(GPtrArray) rows = g_ptr_array_new();
  for (unsigned i = 0; i < calls->len; i++)
    g_ptr_array_add(rows, &g_array_index(calls, struct call, i));
  json_object *pairs = json_object_new_object();
  put(pairs, "caller", function_column(rows, offsetof(struct call, caller)));
  put(pairs, "callee", function_column(rows, offsetof(struct call, callee)));
  put(pairs, "calls", figure_column(rows, offsetof(struct call, cost.count)));
  put(pairs, "recursive", figure_column(rows, offsetof(struct call, recursive)));
  put(pairs, "measures", measure_columns(result, rows, offsetof(struct call, cost)));
  append_block(page, pairs, "pairs");
}

static json_object *value_column(const GPtrArray *rows, size_t text_offset) {
  json_object *column = json_object_new_array();
  for (unsigned row = 0; row < rows->len; row++) {
    g_autofree char *text =
        value_text(G_STRUCT_MEMBER(const char *, rows->pdata[row], text_offset));
    push_text(column, text);
  }
  return column;
}

static json_object *new_busy_calls(const struct result *result) {
  g_autofree struct calls_sum *sums = busy_calls(result);
  g_autoptr(GPtrArray) rows = g_ptr_array_new();
  json_object *busy = json_object_new_object(), *functions = put_array(busy, "function");
  for (unsigned i = 0; i < result->functions->len; i++) {
    if (sums[i].row.items > 0) {
      g_ptr_array_add(rows, &sums[i].row);
      push(functions, new_figure(i));
    }
  }
  put_calls(busy, result, rows, 0);
  return busy;
}

static void append_values(GString *page, const struct result *result) {
  const GPtrArray *rows = result->values;
  if (rows->len == 0)
    return;
  json_object *values = json_object_new_object();
  put(values, "function", function_column(rows, offsetof(struct value, function)));
  put(values, "value", value_column(rows, offsetof(struct value, value)));
  put_calls(values, result, rows, offsetof(struct value, cost));
  append_block(page, values, "values");
  append_block(page, new_busy_calls(result), "busy");
}

static void append_slowest(GString *page, const struct result *result) {
  json_object *slowest = json_object_new_object();
  json_object *functions = put_array(slowest, "function"), *starts = put_array(slowest, "at");
  json_object *threads = put_array(slowest, "thread"), *causes = put_array(slowest, "cause");
  g_autoptr(GPtrArray) rows = g_ptr_array_new();
  int64_t start_ns = run_start_ns(result);
  g_autoptr(GPtrArray) ranked = g_ptr_array_copy(result->functions, NULL, NULL);
  g_ptr_array_sort(ranked, slowest_first);
  for (unsigned i = 0; i < MIN(ranked->len, MOST_WITH_SLOW_CALLS); i++) {
    const struct function *function = ranked->pdata[i];
    for (unsigned at = 0; at < function->slowest_count; at++) {
      struct slow_call *call = &function->slowest[at];
      g_autofree char *thread =
          thread_label(result, call->thread, call->thread_name, call->rank, call->pid);
      g_ptr_array_add(rows, call);
      push(functions, new_figure(function->index));
      push(starts, json_object_new_int64(call->timestamp_ns - start_ns));
      push_text(threads, thread);
      push_text(causes, slow_call_cause(result, function, call));
    }
  }
  put(slowest, "callpath", text_column(rows, offsetof(struct slow_call, callpath)));
  put(slowest, "value", value_column(rows, offsetof(struct slow_call, value)));
  put(slowest, "items", figure_column(rows, offsetof(struct slow_call, items)));
  put(slowest, "measures", measure_columns(result, rows, offsetof(struct slow_call, cost)));
  append_block(page, slowest, "slowest");
}

void append_calls(GString *page, const struct result *result) {
  append_tree(page, result);
  append_pairs(page, result);
  append_values(page, result);
  append_slowest(page, result);
}
