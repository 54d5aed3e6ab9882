/* Changes as tables. */
#include "cli/diff/print.h"

#include "cli/base/table.h"
#include "cli/base/text.h"
#include "cli/view/places.h"

#include <math.h>
#include <string.h>

/* As text_figure, also for a column such as time_ns/call. */
static char *figure_text(const char *column, double value) {
  g_autofree char *measure = g_strndup(column, strcspn(column, "/"));
  return text_figure(measure, value);
}

static char *relative_text(const struct change *change, const double *values) {
  if (change->present[OLD] != change->present[NEW])
    return g_strdup(change->present[NEW] ? "new" : "gone");
  if (isnan(values[OLD] + values[NEW]))
    return g_strdup("-");
  if (values[OLD] == values[NEW])
    return g_strdup("same");
  if (values[OLD] == 0)
    return g_strdup("from 0");
  return g_strdup_printf("%+.1f%%", 100 * (values[NEW] - values[OLD]) / values[OLD]);
}

char *change_text(const struct change *change, const char *column) {
  g_autofree char *old = figure_text(column, change->values[OLD]);
  g_autofree char *new = figure_text(column, change->values[NEW]);
  g_autofree char *relative = relative_text(change, change->values);
  return g_strdup_printf("%s -> %s (%s)", old, new, relative);
}

static void add_sides(struct table *table, const struct change *change, const double *values,
                      const char *column) {
  for (enum side side = OLD; side < SIDE_COUNT; side++)
    table_add_cell(table, STYLE_PLAIN,
                   figure_text(column, change->present[side] ? values[side] : NAN));
}

static void add_growth(struct table *table, const struct change *change, const double *values,
                       const char *column, double error) {
  double growth = values[NEW] - values[OLD];
  enum style style = growth > error ? STYLE_BAD : growth < -error ? STYLE_GOOD : STYLE_PLAIN;
  g_autofree char *size = figure_text(column, growth);
  table_add_cell(table, style, g_strconcat(growth > 0 ? "+" : "", size, NULL));
  table_add_cell(table, style, relative_text(change, values));
}

struct layout {
  const char *column;
  bool of_paths, has_values, has_errors;
};

static void add_columns(struct table *table, const struct layout *layout) {
  const char *counts = layout->of_paths ? "count" : "calls";
  const char *group = layout->has_values ? layout->column : counts;
  table_add_column(table, (struct table_column){group, "old", NEED_MUCH, false});
  table_add_column(table, (struct table_column){group, "new", NEED_MUCH, false});
  table_add_column(table, (struct table_column){group, "change", NEED_ALWAYS, false});
  table_add_column(table, (struct table_column){group, "%", NEED_ALWAYS, false});
  if (layout->has_errors)
    table_add_column(table, (struct table_column){group, "+-", NEED_MUCH, false});
  if (layout->has_values) {
    enum need need = layout->of_paths ? NEED_MOST : NEED_SOME;
    table_add_column(table, (struct table_column){counts, "old", need, false});
    table_add_column(table, (struct table_column){counts, "new", need, false});
  }
  table_add_column(table, (struct table_column){NULL, "function", NEED_ALWAYS, true});
  if (layout->of_paths)
    table_add_column(table, (struct table_column){NULL, "lines", NEED_ALWAYS, true});
}

static void add_row(struct table *table, const struct layout *layout, const struct change *change) {
  const char *label = change_function(change)->label;
  double error = change_error(change);
  if (layout->has_values) {
    add_sides(table, change, change->values, layout->column);
    add_growth(table, change, change->values, layout->column, error);
  }
  if (layout->has_errors)
    table_add_cell(table, STYLE_PLAIN, figure_text(layout->column, error));
  add_sides(table, change, change->counts, "count");
  if (!layout->has_values)
    add_growth(table, change, change->counts, "count", 0);
  const struct path *path = change->path;
  table_add_cell(table, STYLE_PLAIN,
                 path ? g_strdup_printf("%s #%s", label, path->number) : g_strdup(label));
  if (path)
    table_add_cell(table, STYLE_FAINT, path_route(path));
}

static void print_table(const GPtrArray *rows, unsigned top, const char *title,
                        const char *column) {
  unsigned shown = top ? MIN(top, rows->len) : rows->len;
  struct layout layout = {.column = column};
  for (unsigned i = 0; i < shown; i++) {
    const struct change *change = rows->pdata[i];
    layout.of_paths = change->path != NULL;
    for (enum side side = OLD; side < SIDE_COUNT; side++)
      layout.has_values |=
          change->present[side] && !isnan(change->values[side]) && strcmp(column, "calls") != 0;
    layout.has_errors |= !isnan(change_growth(change)) && change_error(change) > 0;
  }
  putchar('\n');
  if (shown < rows->len)
    terminal_line(STYLE_BOLD, "%s: %u of %u", title, shown, rows->len);
  else
    terminal_line(STYLE_BOLD, "%s", title);
  struct table *table = table_new();
  add_columns(table, &layout);
  for (unsigned i = 0; i < shown; i++)
    add_row(table, &layout, rows->pdata[i]);
  table_finish(table);
}

void print_changes(const GArray *changes, const char *title, const char *column, unsigned top) {
  g_autoptr(GPtrArray) differing = g_ptr_array_new();
  bool any_ran = false;
  g_autoptr(GPtrArray) one_sided_below_top = g_ptr_array_new();
  for (unsigned i = 0; i < changes->len; i++) {
    struct change *change = &g_array_index(changes, struct change, i);
    bool one_sided = change->present[OLD] != change->present[NEW];
    any_ran |= change->present[OLD] || change->present[NEW];
    if (one_sided && top != 0 && differing->len >= top)
      g_ptr_array_add(one_sided_below_top, change);
    if (one_sided || fabs(change_growth(change)) > 0 || change->counts[OLD] != change->counts[NEW])
      g_ptr_array_add(differing, change);
  }
  g_autofree char *changed = g_strconcat(title, " that changed", NULL);
  g_autofree char *further = g_strconcat(title, " further down that are new or gone", NULL);
  if (differing->len > 0) {
    print_table(differing, top, changed, column);
  } else if (any_ran) {
    putchar('\n');
    terminal_line(STYLE_BOLD, "%s: none", changed);
  }
  if (one_sided_below_top->len > 0)
    print_table(one_sided_below_top, top, further, column);
}

void print_folded(const GArray *changes, const char *column, unsigned top) {
  if (changes->len == 0)
    return;
  g_autoptr(GPtrArray) rows = g_ptr_array_new();
  for (unsigned i = 0; i < changes->len; i++)
    g_ptr_array_add(rows, &g_array_index(changes, struct change, i));
  print_table(rows, top, "Functions that one run timed and the other only counted", column);
  terminal_line(STYLE_FAINT, "Their cost is compared as part of their callers' self figures.");
}
