#include "cli/export/callgrind.h"

#include "cli/base/message.h"
#include "cli/base/text.h"
#include "cli/result/load.h"
#include "cli/view/calls.h"
#include "cli/view/counted.h"
#include "cli/view/measure.h"
#include "cli/view/places.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

struct writer {
  const struct result *result;
  GArray *measures; /* of int */
  bool *named;      /* for each function */
  int64_t *totals;
  unsigned file_count; /* of those that are named for source lines */
};

static bool is_complete(const struct result *result, int measure) {
  for (unsigned i = 0; i < result->functions->len; i++) {
    const struct function *function = result->functions->pdata[i];
    if (cost_value(&function->cost, measure, SELF) == MISSING && function->processes > 0 &&
        !has_no_place(function, measure))
      return false;
  }
  return true;
}

static GArray *choose_measures(const struct result *result) {
  GArray *measures = g_array_new(FALSE, FALSE, sizeof(int));
  for (int measure = 0; measure < (int)result->measures->len; measure++) {
    if (!measure_has_figures(result, measure) && result->lines->len == 0)
      continue;
    g_array_append_val(measures, measure);
    if (result->lines->len == 0 && !is_complete(result, measure))
      say("some functions have no figure for %s, which this format can only show as 0",
          measure_name(result, measure));
  }
  if (measures->len == 0)
    g_array_append_vals(measures, &(int){MEASURE_COUNT}, 1);
  return measures;
}

static void print_header(const struct writer *writer) {
  g_autofree char *command = text_printable(result_fact(writer->result, "command"));
  printf("# callgrind format\nversion: 1\ncreator: papiinstr %s\ncmd: %s\npositions: line\nevents:",
         PAPIINSTR_VERSION, command);
  for (unsigned i = 0; i < writer->measures->len; i++) {
    g_autofree char *name =
        g_strdup(measure_name(writer->result, g_array_index(writer->measures, int, i)));
    printf(" %s", g_strcanon(name, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS, '_'));
  }
  putchar('\n');
}

/* Names always follow a number, so that one which starts with "(" is not taken for a number. */
static void print_place(struct writer *writer, const char *file_key, const char *function_key,
                        const struct function *function) {
  unsigned id = function->index + 1;
  if (writer->named[function->index]) {
    printf("%s=(%u)\n%s=(%u)\n", file_key, id, function_key, id);
    return;
  }
  writer->named[function->index] = true;
  g_autofree char *file = text_printable(*function->file ? function->file : "???");
  g_autofree char *name = text_printable(*function->label ? function->label : "???");
  printf("%s=(%u) %s\n%s=(%u) %s\n", file_key, id, file, function_key, id, name);
}

static void print_figures(struct writer *writer, int64_t line, const struct cost *cost,
                          enum scope scope, bool is_own) {
  printf("%" PRId64, line);
  for (unsigned i = 0; i < writer->measures->len; i++) {
    int64_t value = MAX(measure_value(cost, g_array_index(writer->measures, int, i), scope), 0);
    printf(" %" PRId64, value);
    if (is_own)
      writer->totals[i] = value_sum(writer->totals[i], value);
  }
  putchar('\n');
}

/* A forked child has call paths that it never called, and 0 calls would end the record. */
static void print_call(struct writer *writer, const struct call *call) {
  print_place(writer, "cfi", "cfn", call->callee);
  printf("calls=%" PRId64 " %" PRId64 "\n", MAX(call->cost.count, 1), call->callee->line);
  print_figures(writer, call->caller ? call->caller->line : 0, &call->cost, INCLUSIVE, false);
}

/* `next` moves on through `calls`, also past those of earlier functions that were left out. */
static void print_calls_from(struct writer *writer, const struct function *function,
                             const GArray *calls, unsigned *next) {
  for (; *next < calls->len; ++*next) {
    const struct call *call = &g_array_index(calls, struct call, *next);
    if (!call->caller || call->caller->index > function->index)
      return;
    if (call->caller == function)
      print_call(writer, call);
  }
}

/* Readers take a called function's inclusive figures from its callers, so all must be there. */
static void print_untimed_caller(struct writer *writer, const GArray *calls, unsigned next) {
  for (bool is_first = true; next < calls->len; next++) {
    const struct call *call = &g_array_index(calls, struct call, next);
    if (call->caller)
      continue;
    if (is_first)
      fputs("\nfl=???\nfn=[no timed caller]\n0 0\n", stdout);
    is_first = false;
    print_call(writer, call);
  }
}

static void print_lines(struct writer *writer, const struct function *function,
                        const GPtrArray *lines) {
  const char *file = function->file;
  for (unsigned i = 0; i < lines->len; i++) {
    const struct source_line *row = lines->pdata[i];
    if (strcmp(row->source_file, file) != 0) {
      file = row->source_file;
      g_autofree char *name = text_printable(*file ? file : "???");
      printf("fi=(%u) %s\n", writer->result->functions->len + ++writer->file_count, name);
    }
    print_figures(writer, row->line, &row->cost, INCLUSIVE, true);
  }
  if (file != function->file)
    printf("fe=(%u)\n", function->index + 1);
}

/* Where there are source lines, they hold every event once, counted-only functions' too, and so
 * take the place of the self figures. */
void export_callgrind(const GPtrArray *directories) {
  struct result *result =
      load_for_viewing(directories, LOAD_CALLPATHS | LOAD_RECURSIONS | LOAD_LINES);
  g_autoptr(GArray) measures = choose_measures(result);
  g_autoptr(GArray) calls = calls_of(result);
  g_autofree bool *named = g_new0(bool, result->functions->len);
  g_autofree int64_t *totals = g_new0(int64_t, measures->len);
  g_autoptr(GPtrArray) all_lines = lines_by_function(result);
  struct writer writer = {result, measures, named, totals, 0};
  int first_measure = g_array_index(measures, int, 0);
  bool by_lines = result->lines->len > 0;
  if (!by_lines)
    say_what_is_left_out(result, first_measure);
  print_header(&writer);
  unsigned next = 0;
  for (unsigned i = 0; i < result->functions->len; i++) {
    const struct function *function = result->functions->pdata[i];
    const GPtrArray *lines = all_lines->pdata[i];
    if (lines->len == 0 && has_no_place(function, first_measure))
      continue;
    putchar('\n');
    print_place(&writer, "fl", "fn", function);
    print_figures(&writer, function->line, by_lines ? &(struct cost){0} : &function->cost, SELF,
                  true);
    print_lines(&writer, function, lines);
    print_calls_from(&writer, function, calls, &next);
  }
  print_untimed_caller(&writer, calls, next);
  fputs("\ntotals:", stdout);
  for (unsigned i = 0; i < measures->len; i++)
    printf(" %" PRId64, totals[i]);
  putchar('\n');
  result_free(result);
}
