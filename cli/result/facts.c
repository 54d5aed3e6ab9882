#include "cli/result/facts.h"

#include "cli/base/message.h"
#include "cli/result/columns.h"

#include <math.h>
#include <string.h>

enum pi_fact_id facts_identify(const char *key) {
  enum pi_fact_id fact = 0;
  for (; fact < PI_FACT_COUNT; fact++) {
    const char *name = pi_facts[fact].name;
    if (g_ascii_strncasecmp(key, name, strlen(name) + !g_str_has_suffix(name, ":")) == 0)
      break;
  }
  return fact;
}

static int64_t number_of(const char *value) {
  return *value ? g_ascii_strtoll(value, NULL, 10) : MISSING;
}

static int64_t number_fact(const struct result *facts, enum pi_fact_id fact, const char *suffix) {
  g_autofree char *key = g_strconcat(pi_facts[fact].name, suffix, NULL);
  return number_of(result_fact(facts, key));
}

struct sheet_extent facts_extent(const struct result *facts, const char *name) {
  /* In format 1, a running process replaced its files one by one. */
  if (number_fact(facts, PI_FACT_FORMAT, "") == 1 &&
      strcmp(result_fact(facts, "ended"), "running") == 0)
    return (struct sheet_extent){MISSING, MISSING};
  return (struct sheet_extent){number_fact(facts, PI_FACT_ROWS, name),
                               number_fact(facts, PI_FACT_BYTES, name)};
}

struct reader {
  struct result *result;
  struct columns columns;
};

static void read_header(const struct sheet *sheet, void *context) {
  struct reader *reader = context;
  columns_bind(&reader->columns, PI_FILE_RUN, sheet, reader->result, false);
}

/* Figures that are only compared may have been rounded, or be "mixed". */
static void check_value(const struct sheet *sheet, enum pi_fact_id fact, const char *value) {
  const struct pi_column *declared = &pi_facts[fact];
  char *end;
  if (declared->type == PI_TYPE_DECIMAL && (!isfinite(g_ascii_strtod(value, &end)) || *end))
    sheet_die(sheet, "'%s' is not a number%s", value,
              strchr(value, ',') ? ": it has a decimal comma; save it with a point" : "");
  if (declared->type == PI_TYPE_NUMBER)
    sheet_number(sheet, sheet_column(sheet, "value"));
  else if (declared->type == PI_TYPE_FIGURE &&
           (declared->merge == PI_MERGE_SUM || declared->merge == PI_MERGE_DERIVED))
    sheet_optional_number(sheet, sheet_column(sheet, "value"));
  if (fact == PI_FACT_FORMAT && (number_of(value) < 1 || number_of(value) > PI_FORMAT))
    sheet_die(
        sheet,
        "the results have format %s and this papiinstr reads formats 1 to %d; use a newer one",
        value, PI_FORMAT);
}

static void read_row(const struct sheet *sheet, void *context) {
  struct reader *reader = context;
  columns_read(&reader->columns, sheet);
  const struct pi_fact_cells *cells = reader->columns.cells;
  enum pi_fact_id fact = facts_identify(cells->key);
  if (fact != PI_FACT_COUNT)
    check_value(sheet, fact, cells->value);
  if (fact == PI_FACT_NOTE)
    result_add_note(reader->result, cells->value);
  else
    result_set_fact(reader->result, cells->key, cells->value);
}

struct result *facts_read_file(const char *path, FILE *file) {
  struct reader reader = {.result = result_new()};
  /* Any size will do: only notes follow `ended`, so its presence shows that no figure is cut. */
  sheet_read(path, &(struct sheet_handler){.header = read_header,
                                           .row = read_row,
                                           .context = &reader,
                                           .file = file,
                                           .written = &(struct sheet_extent){0}});
  columns_clear(&reader.columns);
  const char *const required[] = {"format", "ended"};
  for (size_t i = 0; i < G_N_ELEMENTS(required); i++)
    if (!*result_fact(reader.result, required[i]))
      die("%s: has no '%s' row, so it is cut off or not papiinstr's", path, required[i]);
  int64_t processes = number_fact(reader.result, PI_FACT_PROCESSES, "");
  reader.result->processes = MAX(processes, 1);
  return reader.result;
}

struct result *facts_read(const char *directory) {
  g_autofree char *path = g_build_filename(directory, pi_schemas[PI_FILE_RUN].name, NULL);
  return facts_read_file(path, NULL);
}

char *facts_read_one(const char *directory, const char *key) {
  struct result *facts = facts_read(directory);
  char *value = g_strdup(result_fact(facts, key));
  result_free(facts);
  return value;
}

bool facts_may_mention(const char *directory, const char *text) {
  g_autofree char *path = g_build_filename(directory, pi_schemas[PI_FILE_RUN].name, NULL);
  g_autofree char *contents = NULL;
  return !g_file_get_contents(path, &contents, NULL, NULL) || strstr(contents, text);
}

static char *list_union(const char *first, const char *second) {
  g_auto(GStrv) known = g_strsplit(first, ",", -1);
  g_auto(GStrv) items = g_strsplit(second, ",", -1);
  GString *list = g_string_new(first);
  for (char **item = items; *item; item++)
    if (!g_strv_contains((const char *const *)known, *item))
      g_string_append_printf(list, "%s%s", list->len ? "," : "", *item);
  return g_string_free(list, FALSE);
}

static enum pi_merge rule_of(enum pi_fact_id fact) {
  return fact == PI_FACT_COUNT ? PI_MERGE_SAME : pi_facts[fact].merge;
}

/* `share` is the part of all processes that `added` stands for. */
static char *merge_values(enum pi_fact_id fact, const char *known, const char *added,
                          double share) {
  enum pi_merge rule = rule_of(fact);
  if (rule == PI_MERGE_SUM) {
    int64_t sum = value_sum(number_of(known), number_of(added));
    return sum == MISSING ? g_strdup("") : g_strdup_printf("%" G_GINT64_FORMAT, sum);
  }
  if (strcmp(known, added) == 0 || (rule != PI_MERGE_SAME && (!*known || !*added)))
    return g_strdup(*known ? known : added);
  if (rule == PI_MERGE_UNION)
    return list_union(known, added);
  double first = g_ascii_strtod(known, NULL), second = g_ascii_strtod(added, NULL);
  if (rule == PI_MERGE_MEAN)
    return g_strdup_printf("%.6f", first + (second - first) * share);
  if (rule != PI_MERGE_SAME)
    return g_strdup((first < second) == (rule == PI_MERGE_LEAST) ? known : added);
  if (fact == PI_FACT_TIMER_HZ && fabs(first - second) < first / 100)
    return g_strdup(known); /* the same timer, calibrated twice */
  return g_strdup(fact == PI_FACT_COMMAND ? "several commands" : "mixed");
}

static void add_notes(struct result *total, const struct result *part) {
  for (unsigned i = 0; i < part->notes->len; i++)
    result_add_note(total, part->notes->pdata[i]);
}

void facts_add(struct result *total, const struct result *part) {
  bool is_first = total->processes == 0;
  total->processes = value_sum(total->processes, part->processes);
  double share = (double)part->processes / (double)total->processes;
  for (unsigned i = 0; i < part->facts->len; i++) {
    const struct fact *added = part->facts->pdata[i], *known = result_find_fact(total, added->key);
    enum pi_fact_id fact = facts_identify(added->key);
    if (rule_of(fact) == PI_MERGE_DERIVED || (rule_of(fact) == PI_MERGE_SUM && !known && !is_first))
      continue;
    g_autofree char *value = known ? merge_values(fact, known->value, added->value, share) : NULL;
    result_set_fact(total, added->key, known ? value : added->value);
  }
  for (enum pi_fact_id fact = 0; fact < PI_FACT_COUNT; fact++)
    if (rule_of(fact) == PI_MERGE_SUM && !result_find_fact(part, pi_facts[fact].name))
      g_ptr_array_remove(total->facts, result_find_fact(total, pi_facts[fact].name));
  if (total->processes > 1) {
    g_autofree char *count = g_strdup_printf("%" G_GINT64_FORMAT, total->processes);
    result_set_fact(total, pi_facts[PI_FACT_PROCESSES].name, count);
  }
  add_notes(total, part);
}

int64_t facts_number(const struct result *facts, enum pi_fact_id fact) {
  return number_fact(facts, fact, "");
}

static void set_number(struct result *facts, const char *key, int64_t number) {
  g_autofree char *text = g_strdup_printf("%" G_GINT64_FORMAT, MAX(number, 0));
  result_set_fact(facts, key, text);
}

void facts_subtract(struct result *later, const struct result *earlier) {
  for (unsigned i = 0; i < later->facts->len; i++) {
    const struct fact *fact = later->facts->pdata[i];
    enum pi_fact_id id = facts_identify(fact->key);
    int64_t before = number_of(result_fact(earlier, fact->key));
    if (id == PI_FACT_START_NS)
      set_number(later, fact->key, value_sum(before, facts_number(earlier, PI_FACT_ELAPSED_NS)));
    else if (before != MISSING && (rule_of(id) == PI_MERGE_SUM || id == PI_FACT_ELAPSED_NS ||
                                   id == PI_FACT_PAUSED_NS || id == PI_FACT_MOST_PROBES_NS))
      set_number(later, fact->key, number_of(fact->value) - before);
  }
}

void facts_join(struct result *result, const struct result *repeat) {
  g_autofree char *events =
      list_union(result_fact(result, "events"), result_fact(repeat, "events"));
  result_set_fact(result, "events", events);
  for (unsigned i = 0; i < repeat->facts->len; i++) {
    const struct fact *fact = repeat->facts->pdata[i];
    if (!result_find_fact(result, fact->key))
      result_set_fact(result, fact->key, fact->value);
  }
  add_notes(result, repeat);
}
