#include "cli/result/facts.h"

#include "cli/base/message.h"
#include "cli/result/sheet.h"
#include "cli/result/store.h"

#include <math.h>
#include <string.h>

#define NOTE_LIMIT 100

static struct fact *find_fact(const struct result *result, const char *key) {
  for (unsigned i = 0; i < result->facts->len; i++) {
    struct fact *fact = result->facts->pdata[i];
    if (g_ascii_strcasecmp(fact->key, key) == 0)
      return fact;
  }
  return NULL;
}

const char *result_fact(const struct result *result, const char *key) {
  const struct fact *fact = find_fact(result, key);
  return fact ? fact->value : "";
}

void result_set_fact(struct result *result, const char *key, const char *value) {
  struct fact *fact = find_fact(result, key);
  if (!fact) {
    fact = g_new0(struct fact, 1);
    fact->key = g_utf8_make_valid(key, -1);
    g_ptr_array_add(result->facts, fact);
  }
  g_autofree char *replaced = fact->value;
  fact->value = g_utf8_make_valid(value, -1);
}

void result_add_note(struct result *result, const char *note) {
  if (g_ptr_array_find_with_equal_func(result->notes, note, g_str_equal, NULL))
    return;
  if (result->notes->len == NOTE_LIMIT)
    note = "there are more notes in the run.csv of each process";
  if (result->notes->len <= NOTE_LIMIT)
    g_ptr_array_add(result->notes, (char *)store_text(result, note));
}

static bool is_extent(const char *key) {
  return g_ascii_strncasecmp(key, ROWS_PREFIX, strlen(ROWS_PREFIX)) == 0 ||
         g_ascii_strncasecmp(key, BYTES_PREFIX, strlen(BYTES_PREFIX)) == 0;
}

static int64_t extent_fact(const struct result *facts, const char *prefix, const char *name) {
  g_autofree char *key = g_strconcat(prefix, name, NULL);
  const char *value = result_fact(facts, key);
  return *value ? g_ascii_strtoll(value, NULL, 10) : MISSING;
}

struct sheet_extent facts_extent(const struct result *facts, const char *name) {
  /* A running process may have replaced the file since, and a row of its open calls may be gone. */
  if (strcmp(result_fact(facts, "ended"), "running") == 0)
    return (struct sheet_extent){MISSING, MISSING};
  return (struct sheet_extent){extent_fact(facts, ROWS_PREFIX, name),
                               extent_fact(facts, BYTES_PREFIX, name)};
}

struct reader {
  struct result *result;
  int key, value;
};

static void read_header(const struct sheet *sheet, void *context) {
  struct reader *reader = context;
  reader->key = sheet_column(sheet, "key");
  reader->value = sheet_column(sheet, "value");
}

static void check_decimal(const struct sheet *sheet, const char *value) {
  char *end;
  if (!isfinite(g_ascii_strtod(value, &end)) || *end)
    sheet_die(sheet, "'%s' is not a number%s", value,
              strchr(value, ',') ? ": it has a decimal comma; save it with a point" : "");
}

static void read_row(const struct sheet *sheet, void *context) {
  struct reader *reader = context;
  const char *key = sheet_text(sheet, reader->key);
  const char *value = sheet_text(sheet, reader->value);
  if (g_ascii_strcasecmp(key, "format") == 0 && sheet_number(sheet, reader->value) != RESULT_FORMAT)
    sheet_die(sheet,
              "the results have format %s and this papiinstr reads format %d; use a newer one",
              value, RESULT_FORMAT);
  if (g_ascii_strcasecmp(key, "processes") == 0)
    reader->result->processes = MAX(sheet_number(sheet, reader->value), 1);
  if (is_extent(key))
    sheet_optional_number(sheet, reader->value);
  if (g_str_has_prefix(key, "probe_"))
    check_decimal(sheet, value);
  if (g_str_has_prefix(key, "note:"))
    result_add_note(reader->result, value);
  else
    result_set_fact(reader->result, key, value);
}

struct result *facts_read(const char *directory) {
  g_autofree char *path = g_build_filename(directory, "run.csv", NULL);
  struct reader reader = {.result = result_new()};
  reader.result->processes = 1;
  /* Any size will do: only notes follow `ended`, so its presence shows that no figure is cut. */
  sheet_read(path, &(struct sheet_handler){.header = read_header,
                                           .row = read_row,
                                           .context = &reader,
                                           .written = &(struct sheet_extent){0}});
  const char *const required[] = {"format", "ended"};
  for (size_t i = 0; i < G_N_ELEMENTS(required); i++)
    if (!*result_fact(reader.result, required[i]))
      die("%s: has no '%s' row, so it is cut off or not papiinstr's", path, required[i]);
  return reader.result;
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

/* `share` is the part of all processes that `added` stands for. */
static char *combine_values(const char *key, const char *known, const char *added, double share) {
  if (!*known || !*added || strcmp(known, added) == 0)
    return g_strdup(*known ? known : added);
  if (strcmp(key, "events") == 0 || strcmp(key, "ended") == 0)
    return list_union(known, added);
  if (strcmp(key, "command") == 0)
    return g_strdup("several commands");
  double first = g_ascii_strtod(known, NULL);
  double second = g_ascii_strtod(added, NULL);
  if (strcmp(key, "start_ns") == 0)
    return g_strdup(first < second ? known : added);
  if (strcmp(key, "elapsed_ns") == 0 || strcmp(key, "threads") == 0)
    return g_strdup(first > second ? known : added);
  if (g_str_has_prefix(key, "probe_"))
    return g_strdup_printf("%.6f", first + (second - first) * share);
  if (strcmp(key, "timer_hz") == 0 && fabs(first - second) < first / 100)
    return g_strdup(known); /* the same timer, calibrated twice */
  return g_strdup("mixed");
}

static void add_notes(struct result *total, const struct result *part) {
  for (unsigned i = 0; i < part->notes->len; i++)
    result_add_note(total, part->notes->pdata[i]);
}

void facts_add(struct result *total, const struct result *part) {
  total->processes = value_sum(total->processes, part->processes);
  double share = (double)part->processes / (double)total->processes;
  for (unsigned i = 0; i < part->facts->len; i++) {
    const struct fact *fact = part->facts->pdata[i];
    if (is_extent(fact->key))
      continue;
    g_autofree char *value =
        combine_values(fact->key, result_fact(total, fact->key), fact->value, share);
    result_set_fact(total, fact->key, value);
  }
  if (total->processes > 1) {
    g_autofree char *count = g_strdup_printf("%" G_GINT64_FORMAT, total->processes);
    result_set_fact(total, "processes", count);
  }
  add_notes(total, part);
}

void facts_join(struct result *result, const struct result *repeat) {
  g_autofree char *events =
      list_union(result_fact(result, "events"), result_fact(repeat, "events"));
  result_set_fact(result, "events", events);
  for (unsigned i = 0; i < repeat->facts->len; i++) {
    const struct fact *fact = repeat->facts->pdata[i];
    if (!is_extent(fact->key) && !find_fact(result, fact->key))
      result_set_fact(result, fact->key, fact->value);
  }
  add_notes(result, repeat);
}
