#include "cli/html/columns.h"

#include "cli/view/calls_row.h"

static const void *field(const GPtrArray *rows, unsigned row, size_t offset, const void *absent) {
  return rows->pdata[row] ? (const char *)rows->pdata[row] + offset : absent;
}

json_object *text_column(const GPtrArray *rows, size_t text_offset) {
  static const char *const absent = "";
  json_object *column = json_object_new_array();
  for (unsigned row = 0; row < rows->len; row++)
    push_text(column, *(const char *const *)field(rows, row, text_offset, (const void *)&absent));
  return column;
}

static int64_t figure_at(const GPtrArray *rows, unsigned row, size_t int64_offset) {
  static const int64_t absent = MISSING;
  return *(const int64_t *)field(rows, row, int64_offset, &absent);
}

json_object *figure_column(const GPtrArray *rows, size_t int64_offset) {
  json_object *column = json_object_new_array();
  for (unsigned row = 0; row < rows->len; row++)
    push(column, new_figure(figure_at(rows, row, int64_offset)));
  return column;
}

json_object *function_column(const GPtrArray *rows, size_t function_offset) {
  static const struct function *const absent;
  json_object *column = json_object_new_array();
  for (unsigned row = 0; row < rows->len; row++) {
    const struct function *function =
        *(struct function *const *)field(rows, row, function_offset, (const void *)&absent);
    push(column, json_object_new_int(function ? (int)function->index : -1));
  }
  return column;
}

static const struct cost *cost_at(const GPtrArray *rows, unsigned row, size_t cost_offset) {
  static const struct cost absent;
  return field(rows, row, cost_offset, &absent);
}

static bool any_row_has(const GPtrArray *rows, size_t cost_offset, int measure) {
  for (unsigned row = 0; row < rows->len; row++)
    for (int scope = 0; scope < SCOPE_COUNT; scope++)
      if (cost_value(cost_at(rows, row, cost_offset), measure, scope) != MISSING)
        return true;
  return false;
}

static json_object *new_series(const struct result *result, const GPtrArray *rows,
                               size_t cost_offset, int measure) {
  static const char *const keys[SCOPE_COUNT][2] = {
      [INCLUSIVE] = {"total", "totalError"}, [SELF] = {"self", "selfError"}};
  json_object *series = json_object_new_object();
  put_text(series, "name", result->measures->pdata[measure]);
  for (int scope = 0; scope < SCOPE_COUNT; scope++) {
    json_object *values = put_array(series, keys[scope][0]);
    json_object *errors = result->sampled ? put_array(series, keys[scope][1]) : NULL;
    for (unsigned row = 0; row < rows->len; row++) {
      const struct cost *cost = cost_at(rows, row, cost_offset);
      push(values, new_figure(cost_value(cost, measure, scope)));
      if (errors)
        push(errors, new_real(cost_error(cost, measure, scope)));
    }
  }
  return series;
}

json_object *measure_columns(const struct result *result, const GPtrArray *rows,
                             size_t cost_offset) {
  json_object *columns = json_object_new_array();
  for (int measure = 0; measure < (int)result->measures->len; measure++)
    if (any_row_has(rows, cost_offset, measure))
      push(columns, new_series(result, rows, cost_offset, measure));
  return columns;
}

json_object *push_named(json_object *list, const char *name, json_object *values) {
  json_object *column = push(list, json_object_new_object());
  put_text(column, "name", name);
  put(column, "values", values);
  return column;
}

void put_calls(json_object *table, const struct result *result, const GPtrArray *rows,
               size_t offset) {
#define CELL(member) (offset + offsetof(struct calls_row, member))
  put(table, "calls", figure_column(rows, CELL(cost.count)));
  put(table, "measures", measure_columns(result, rows, CELL(cost)));
  json_object *latency = put_array(table, "latency"), *sampled = put_array(table, "sampled");
  push_named(latency, "min", figure_column(rows, CELL(min_ns)));
  push_named(latency, "p50", figure_column(rows, CELL(p50_ns)));
  push_named(latency, "p99", figure_column(rows, CELL(p99_ns)));
  push_named(latency, "p99.9", figure_column(rows, CELL(p999_ns)));
  push_named(latency, "max", figure_column(rows, CELL(max_ns)));
  bool has_items = false;
  for (unsigned row = 0; row < rows->len; row++) {
    has_items |= figure_at(rows, row, CELL(items)) != MISSING;
    if (figure_at(rows, row, CELL(sampled)) > 0)
      push(sampled, new_figure(row));
  }
  if (has_items)
    put(table, "items", figure_column(rows, CELL(items)));
#undef CELL
}
