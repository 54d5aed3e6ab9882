#include "cli/result/columns.h"

#include "cli/result/store.h"

#include <string.h>

#define SELF_PREFIX "self_"

char *column_name(const char *prefix, enum scope scope, const char *measure) {
  return g_strconcat(prefix, scope == SELF ? SELF_PREFIX : "", measure, NULL);
}

void columns_add_measures(struct result *result, const struct sheet *sheet, const char *events) {
  g_autofree char *list = g_strconcat("time_ns,real_cycles,", events, NULL);
  g_auto(GStrv) names = g_strsplit(list, ",", -1);
  for (char **name = names; *name; name++)
    if (**name && sheet_optional_column(sheet, *name) != NO_COLUMN)
      store_measure(result, *name);
  for (int column = 0; column < sheet_column_count(sheet); column++) {
    const char *name = sheet_column_name(sheet, column);
    if (g_ascii_strncasecmp(name, SELF_PREFIX, strlen(SELF_PREFIX)) == 0)
      store_measure(result, name + strlen(SELF_PREFIX));
  }
}

static int find_column(const struct sheet *sheet, const char *prefix, enum scope scope,
                       const char *measure) {
  g_autofree char *name = column_name(prefix, scope, measure);
  return sheet_optional_column(sheet, name);
}

void cost_columns_bind(struct cost_columns *columns, struct result *result,
                       const struct sheet *sheet, const char *prefix, const char *count_name) {
  g_autofree char *count = g_strconcat(prefix, count_name, NULL);
  g_autofree char *error_prefix = g_strconcat(prefix, "error_", NULL);
  unsigned measure_count = result->measures->len;
  *columns = (struct cost_columns){
      .count = sheet_column(sheet, count),
      .measures = g_new(struct measure_columns, measure_count),
      .row = {.figure_count = measure_count, .figures = g_new(struct figure, measure_count)}};
  for (unsigned measure = 0; measure < measure_count; measure++) {
    const char *name = result->measures->pdata[measure];
    struct measure_columns *found = &columns->measures[measure];
    for (enum scope scope = INCLUSIVE; scope < SCOPE_COUNT; scope++) {
      found->value[scope] = find_column(sheet, prefix, scope, name);
      found->error[scope] = find_column(sheet, error_prefix, scope, name);
      result->sampled |= found->error[scope] != NO_COLUMN;
    }
  }
}

const struct cost *cost_columns_read(struct cost_columns *columns, const struct sheet *sheet) {
  columns->row.count = sheet_optional_number(sheet, columns->count);
  for (unsigned measure = 0; measure < columns->row.figure_count; measure++) {
    const struct measure_columns *found = &columns->measures[measure];
    struct figure *figure = &columns->row.figures[measure];
    *figure = missing_figure;
    for (int scope = 0; scope < SCOPE_COUNT; scope++) {
      figure->value[scope] = sheet_optional_number(sheet, found->value[scope]);
      if (found->error[scope] == NO_COLUMN)
        continue;
      int64_t error = sheet_optional_number(sheet, found->error[scope]);
      figure->squared_error[scope] = error == MISSING ? 0 : (double)error * (double)error;
    }
  }
  return &columns->row;
}

void cost_columns_clear(struct cost_columns *columns) {
  g_free(columns->measures);
  g_free(columns->row.figures);
  *columns = (struct cost_columns){0};
}
