#include "cli/result/columns.h"

#include "cli/result/store.h"
#include "common/results/percentile.h"

#include <string.h>

char *column_name(const char *prefix, enum scope scope, const char *measure) {
  return g_strconcat(prefix, pi_group_prefixes[scope], measure, NULL);
}

static void add_if_present(struct result *result, const struct sheet *sheet, const char *name) {
  if (*name && sheet_optional_column(sheet, name) != NO_COLUMN)
    store_measure(result, name);
}

void columns_add_measures(struct result *result, const struct sheet *sheet, const char *events) {
  for (int i = 0; i < PI_TIME_MEASURES; i++)
    add_if_present(result, sheet, pi_time_measures[i]);
  g_auto(GStrv) names = g_strsplit(events, ",", -1);
  for (char **name = names; *name; name++)
    add_if_present(result, sheet, *name);
  const char *self = pi_group_prefixes[SELF];
  for (int column = 0; column < sheet_column_count(sheet); column++) {
    const char *name = sheet_column_name(sheet, column);
    if (g_ascii_strncasecmp(name, self, strlen(self)) == 0)
      store_measure(result, name + strlen(self));
  }
}

static void bind_measures(struct columns *columns, struct bound_column *bound,
                          const struct sheet *sheet, const GPtrArray *measures) {
  const struct pi_column *column = bound->declared;
  struct cost *cost = &PI_CELL(struct cost, columns->cells, column);
  unsigned groups = pi_measure_groups(column, true);
  if (!groups || !measures->len)
    return;
  bound->measures = PI_NEW(&columns->arena, int, (size_t)measures->len *PI_GROUP_COUNT);
  for (unsigned i = 0; i < measures->len * PI_GROUP_COUNT; i++) {
    unsigned group = i % PI_GROUP_COUNT;
    g_autofree char *name =
        g_strconcat(column->type == PI_TYPE_SPREAD ? column->name : "", pi_group_prefixes[group],
                    measures->pdata[i / PI_GROUP_COUNT], NULL);
    bound->measures[i] = group < groups ? sheet_optional_column(sheet, name) : NO_COLUMN;
    columns->sampled |= group >= PI_ERROR_GROUPS && bound->measures[i] != NO_COLUMN;
  }
  cost->figure_count = measures->len;
  cost->figures = PI_NEW(&columns->arena, struct figure, measures->len);
  if (columns->sampled && column->type == PI_TYPE_COST)
    cost->margins = pi_arena_alloc(&columns->arena, measures->len * sizeof *cost->margins);
}

/* The columns come all together, or not at all. */
static void bind_balances(struct columns *columns, const struct pi_column *column,
                          const struct sheet *sheet) {
  int *cells = PI_NEW(&columns->arena, int, (size_t)SCOPE_COUNT *PI_BALANCE_CELLS);
  for (unsigned i = 0; i < SCOPE_COUNT * PI_BALANCE_CELLS; i++) {
    g_autofree char *name =
        column_name(column->name, i / PI_BALANCE_CELLS, pi_balance_cells[i % PI_BALANCE_CELLS]);
    cells[i] = sheet_optional_column(sheet, name);
    if (cells[i] == NO_COLUMN)
      return;
  }
  columns->bound[columns->count++] = (struct bound_column){column, NO_COLUMN, cells};
}

void columns_bind(struct columns *columns, enum pi_file_id file, const struct sheet *sheet,
                  const struct result *result, bool merged) {
  columns_clear(columns);
  columns->arena.exhausted = store_arena(result)->exhausted;
  columns->cells = pi_arena_alloc(&columns->arena, pi_schemas[file].size);
  pi_clear_cells(file, columns->cells);
  PI_FOR_EACH_COLUMN(column, file) {
    if (column->type == PI_TYPE_BALANCES) {
      bind_balances(columns, column, sheet);
      continue;
    }
    bool of_sums = column->when == PI_WHEN_MERGED;
    if (of_sums && (!merged || column->merge == PI_MERGE_DERIVED))
      continue;
    struct bound_column bound = {.declared = column, .index = NO_COLUMN};
    g_autofree char *name =
        g_strconcat(column->name, column->type == PI_TYPE_SPREAD ? "calls" : "", NULL);
    if (column->type != PI_TYPE_VALUES)
      bound.index = column->when == PI_WHEN_ALWAYS || of_sums ? sheet_column(sheet, name)
                                                              : sheet_optional_column(sheet, name);
    if (pi_is_cost(column))
      bind_measures(columns, &bound, sheet, result->measures);
    if (column->type == PI_TYPE_BUCKETS && bound.index != NO_COLUMN)
      PI_CELL(struct pi_bucket_list, columns->cells, column) =
          (struct pi_bucket_list){PI_NEW(&columns->arena, struct pi_bucket_cells, PI_MOST_BUCKETS),
                                  .capacity = PI_MOST_BUCKETS};
    if (bound.index != NO_COLUMN || column->type >= PI_TYPE_FLAG)
      columns->bound[columns->count++] = bound;
  }
}

static int64_t or_zero(int64_t number) {
  return number == MISSING ? 0 : number;
}

/* Format 1 does not say how much of an error is bias, so all of it may be. */
static struct margin read_margin(const struct sheet *sheet, const int *groups, enum scope scope) {
  int64_t error = or_zero(sheet_optional_number(sheet, groups[PI_ERROR_GROUPS + scope]));
  int64_t bias = sheet_optional_number(sheet, groups[PI_BIAS_GROUPS + scope]);
  if (bias == MISSING || bias > error)
    bias = error;
  return (struct margin){error, bias, (double)(error - bias) * (double)(error - bias)};
}

static void read_cost(const struct bound_column *bound, const struct sheet *sheet,
                      struct cost *cost) {
  cost->count = sheet_optional_number(sheet, bound->index);
  for (unsigned measure = 0; measure < cost->figure_count; measure++) {
    const int *groups = bound->measures + (size_t)measure * PI_GROUP_COUNT;
    for (enum scope scope = 0; scope < SCOPE_COUNT; scope++) {
      cost->figures[measure].value[scope] =
          groups[scope] == NO_COLUMN ? MISSING : sheet_optional_number(sheet, groups[scope]);
      if (cost->margins)
        cost->margins[measure][scope] = read_margin(sheet, groups, scope);
    }
  }
}

static void read_balances(const struct bound_column *bound, const struct sheet *sheet,
                          struct pi_balances *balances) {
  const int *index = bound->measures;
  for (union pi_balance *each = balances->of; each < balances->of + SCOPE_COUNT; each++) {
    for (unsigned cell = 0; cell < PI_BALANCE_CELLS; cell++)
      each->cells[cell] = sheet_optional_number(sheet, *index++);
    each->count = or_zero(each->count);
  }
}

/* Spreadsheets are apt to take these for dates or amounts. */
static const char *read_list(const struct bound_column *bound, const struct sheet *sheet) {
  const char *list = sheet_word(sheet, bound->index);
  if (list[strspn(list, "0123456789 ")] && strcmp(list, "other") != 0)
    sheet_die(sheet, "'%s' in column '%s' should have only digits and spaces; import it as text",
              list, bound->declared->name);
  return list;
}

static int64_t read_flag(const struct bound_column *bound, const struct sheet *sheet) {
  const char *word = sheet_word(sheet, bound->index);
  if (*word && strcmp(word, "yes") != 0 && strcmp(word, "no") != 0)
    sheet_die(sheet, "'%s' in column '%s' should be yes or no", word, bound->declared->name);
  return *word ? *word == 'y' : MISSING;
}

static void read_buckets(const struct bound_column *bound, const struct sheet *sheet,
                         struct pi_bucket_list *list) {
  const char *text = bound->index == NO_COLUMN ? "" : sheet_word(sheet, bound->index);
  list->count = 0;
  for (char *rest = (char *)text; *rest; rest += strspn(rest, " ")) {
    int64_t low_ns = g_ascii_strtoll(rest, &rest, 10);
    int64_t count = *rest == 'x' ? g_ascii_strtoll(rest + 1, &rest, 10) : MISSING;
    if (low_ns < 0 || low_ns > INT64_MAX / 2 || count < 0 || list->count == list->capacity)
      sheet_die(sheet, "column '%s' should have buckets such as '120x5 128x3'",
                bound->declared->name);
    list->buckets[list->count++] = (struct pi_bucket_cells){
        low_ns, low_ns + (INT64_C(1) << pi_bucket_shift((uint64_t)low_ns)), count};
  }
}

void columns_read(struct columns *columns, const struct sheet *sheet) {
  for (const struct bound_column *bound = columns->bound; bound < columns->bound + columns->count;
       bound++) {
    const struct pi_column *column = bound->declared;
    void *cell = (char *)(column->of_subject ? &columns->subject : columns->cells) + column->offset;
    const char **text = cell;
    int64_t *number = cell;
    if (column->type == PI_TYPE_TEXT)
      *text = sheet_text(sheet, bound->index);
    else if (column->type == PI_TYPE_NUMBER)
      *number = sheet_number(sheet, bound->index);
    else if (column->type == PI_TYPE_FIGURE)
      *number = sheet_optional_number(sheet, bound->index);
    else if (pi_is_cost(column))
      read_cost(bound, sheet, cell);
    else if (column->type == PI_TYPE_BALANCES)
      read_balances(bound, sheet, cell);
    else if (column->type == PI_TYPE_BUCKETS)
      read_buckets(bound, sheet, cell);
    else if (column->type == PI_TYPE_LINE)
      *number = or_zero(sheet_optional_number(sheet, bound->index));
    else if (column->type == PI_TYPE_FLAG)
      *number = read_flag(bound, sheet);
    else
      *text =
          column->type == PI_TYPE_LIST ? read_list(bound, sheet) : sheet_word(sheet, bound->index);
  }
}

void columns_clear(struct columns *columns) {
  pi_arena_release(&columns->arena);
  *columns = (struct columns){0};
}
