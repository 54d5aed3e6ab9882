#include "cli/html/columns.h"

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

json_object *figure_column(const GPtrArray *rows, size_t int64_offset) {
  static const int64_t absent = MISSING;
  json_object *column = json_object_new_array();
  for (unsigned row = 0; row < rows->len; row++)
    push(column, new_figure(*(const int64_t *)field(rows, row, int64_offset, &absent)));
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
