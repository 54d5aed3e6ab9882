#include "cli/base/table.h"

#include "cli/base/text.h"

#include <glib.h>

#define GAP 2
#define COMFORTABLE_TEXT 24
#define SHORTEST_TEXT 6

struct cell {
  char *text;
  enum style style;
};

struct column {
  struct table_column about;
  size_t natural_width, width;
  GArray *cells;
};

struct table {
  GArray *columns;
  unsigned next_column;
};

static struct column *column_at(const struct table *table, unsigned index) {
  return &g_array_index(table->columns, struct column, index);
}

static void clear_cell(gpointer cell) {
  g_free(((struct cell *)cell)->text);
}

static void clear_column(gpointer column) {
  g_array_unref(((struct column *)column)->cells);
}

struct table *table_new(void) {
  struct table *table = g_new0(struct table, 1);
  table->columns = g_array_new(FALSE, FALSE, sizeof(struct column));
  g_array_set_clear_func(table->columns, clear_column);
  return table;
}

static void append_cell(struct column *column, enum style style, const char *text) {
  struct cell cell = {text_printable(text), style};
  size_t width = text_width(cell.text);
  column->natural_width = MAX(column->natural_width, width);
  g_array_append_val(column->cells, cell);
}

void table_add_column(struct table *table, struct table_column about) {
  struct column column = {.about = about, .cells = g_array_new(FALSE, FALSE, sizeof(struct cell))};
  g_array_set_clear_func(column.cells, clear_cell);
  append_cell(&column, STYLE_BOLD, about.heading);
  g_array_append_val(table->columns, column);
}

void table_add_cell(struct table *table, enum style style, char *text) {
  append_cell(column_at(table, table->next_column), style, text);
  table->next_column = (table->next_column + 1) % table->columns->len;
  g_free(text);
}

/* The run of columns that share a group with `first`: returns its width and sets *end. */
static size_t group_span(const struct table *table, unsigned first, unsigned *end) {
  const char *group = column_at(table, first)->about.group;
  size_t span = column_at(table, first)->width;
  for (*end = first + 1; *end < table->columns->len; ++*end) {
    if (g_strcmp0(column_at(table, *end)->about.group, group) != 0)
      break;
    span += GAP + column_at(table, *end)->width;
  }
  return span;
}

static char *group_heading(const struct column *column) {
  return text_printable(column->about.group ? column->about.group : "");
}

/* Sets the columns' widths and returns the table's. */
static size_t lay_out(struct table *table, size_t text_limit) {
  for (unsigned i = 0; i < table->columns->len; i++) {
    struct column *column = column_at(table, i);
    column->width = MIN(column->natural_width, column->about.is_text ? text_limit : SIZE_MAX);
  }
  size_t total = 0;
  for (unsigned first = 0, end; first < table->columns->len; first = end) {
    size_t span = group_span(table, first, &end);
    g_autofree char *heading = group_heading(column_at(table, first));
    size_t needed = MAX(span, MIN(text_width(heading), text_limit));
    column_at(table, first)->width += needed - span;
    total += needed + GAP;
  }
  return total - GAP;
}

static bool drop_column(struct table *table) {
  unsigned least = 0;
  for (unsigned i = 0; i < table->columns->len; i++)
    if (column_at(table, i)->about.need <= column_at(table, least)->about.need)
      least = i;
  if (column_at(table, least)->about.need == NEED_ALWAYS)
    return false;
  g_array_remove_index(table->columns, least);
  return true;
}

static void fit(struct table *table, size_t width) {
  while (lay_out(table, COMFORTABLE_TEXT) > width && drop_column(table))
    continue;
  size_t fits = SHORTEST_TEXT;
  for (size_t too_wide = width; too_wide > fits + 1;) {
    size_t middle = fits + (too_wide - fits) / 2;
    if (lay_out(table, middle) <= width)
      fits = middle;
    else
      too_wide = middle;
  }
  lay_out(table, fits);
}

/* Spaces are owed and not written until text follows, so that no line ends in them. */
static void put_aligned(const struct cell *cell, size_t width, bool left, size_t *owed) {
  g_autofree char *text = text_shorten(cell->text, width);
  size_t padding = width - text_width(text);
  *owed += left ? 0 : padding;
  if (*text) {
    g_autofree char *spaces = g_strnfill(*owed, ' ');
    terminal_put(STYLE_PLAIN, spaces);
    terminal_put(cell->style, text);
    *owed = 0;
  }
  *owed += GAP + (left ? padding : 0);
}

static void print_groups(const struct table *table) {
  size_t owed = 0;
  bool any = false;
  for (unsigned first = 0, end; first < table->columns->len; first = end) {
    size_t span = group_span(table, first, &end);
    g_autofree char *name = group_heading(column_at(table, first));
    g_autoptr(GString) heading = g_string_new(name);
    while (*name && text_width(heading->str) + 2 <= span)
      g_string_prepend(heading, *heading->str == '-' ? "-" : "- ");
    if (*heading->str == '-' && text_width(heading->str) < span)
      g_string_prepend_c(heading, '-');
    put_aligned(&(struct cell){heading->str, STYLE_BOLD}, span, false, &owed);
    any |= *name != '\0';
  }
  if (any)
    terminal_put(STYLE_PLAIN, "\n");
}

void table_finish(struct table *table) {
  unsigned all_columns = table->columns->len;
  fit(table, terminal_width());
  print_groups(table);
  for (unsigned row = 0; row < column_at(table, 0)->cells->len; row++) {
    size_t owed = 0;
    for (unsigned i = 0; i < table->columns->len; i++) {
      const struct column *column = column_at(table, i);
      put_aligned(&g_array_index(column->cells, struct cell, row), column->width,
                  column->about.is_text, &owed);
    }
    terminal_put(STYLE_PLAIN, "\n");
  }
  if (table->columns->len < all_columns)
    terminal_line(STYLE_FAINT, "%u of %u columns fit; --width 0 shows all.", table->columns->len,
                  all_columns);
  g_array_unref(table->columns);
  g_free(table);
}
