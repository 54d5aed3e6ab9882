/* papiinstr selftest: runs the loops of selftest/loops.c, and compares their results with what they
 * are known to cost. Each run counts one event, which puts it on the probes' fastest path. */
#include "cli/measure/selftest.h"

#include "cli/base/directory.h"
#include "cli/base/message.h"
#include "cli/base/variables.h"
#include "cli/measure/harvest.h"
#include "cli/result/result.h"
#include "cli/result/store.h"

#include <argp.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#define TIME "time_ns"

static const struct check {
  const char *title, *loop, *measure;
  int factor;            /* the measure for each unit of what the loop prints */
  double slack, percent; /* the two add up to the tolerance */
} checks[] = {
    {"ns of 1,000 products", "latency", TIME, 1, 3, 10},
    {"ns of a sleep", "sleep", TIME, 1, 0, 5},
    {"page faults", "pages", "perf::PAGE-FAULTS", 1, 0.5, 0},
    {"instructions, short", "short", "PAPI_TOT_INS", 2, 8, 0},
    {"instructions, long", "long", "PAPI_TOT_INS", 2, 0, 0.1},
    {"branches, short", "short", "PAPI_BR_INS", 1, 3, 0},
    {"branches, long", "long", "PAPI_BR_INS", 1, 0, 0.1},
};

struct selftest {
  char *program;
  unsigned passed, failed;
  GString *notes; /* what the runtime said, each once */
  GHashTable *seen_notes;
};

/* Beside the command in a build tree, and under lib/ once it is installed. */
static char *find_loops(void) {
  g_autofree char *command = g_file_read_link("/proc/self/exe", NULL);
  g_autofree char *directory = g_path_get_dirname(command ? command : "");
  g_autofree char *beside = g_build_filename(directory, "papiinstr-loops", NULL);
  if (g_file_test(beside, G_FILE_TEST_IS_EXECUTABLE))
    return g_steal_pointer(&beside);
  return g_build_filename(directory, "../lib/papiinstr/papiinstr-loops", NULL);
}

static char **environment_for(const struct check *check, const char *method,
                              const char *directory) {
  char **environment = environment_without_variables();
  const char *events = g_str_equal(check->measure, TIME) ? "none" : check->measure;
  environment = g_environ_setenv(environment, "PAPIINSTR_EVENTS", events, TRUE);
  environment = g_environ_setenv(environment, "PAPIINSTR_READ", method, TRUE);
  return g_environ_setenv(environment, "PAPIINSTR_DIR", directory, TRUE);
}

/* Returns null if the loop died or measured nothing. */
static struct result *run_loop(struct selftest *test, const struct check *check, const char *method,
                               double *expected) {
  g_autoptr(GError) error = NULL;
  g_autofree char *directory = g_dir_make_tmp("papiinstr-XXXXXX", &error);
  if (!directory)
    die("%s", error->message);
  g_auto(GStrv) environment = environment_for(check, method, directory);
  g_autofree char *out = NULL, *err = NULL;
  int status;
  bool started = g_spawn_sync(NULL, (char *[]){test->program, (char *)check->loop, NULL},
                              environment, 0, NULL, NULL, &out, &err, &status, &error);
  bool ended_well = started && g_spawn_check_wait_status(status, &error);
  struct result *result = ended_well ? harvest_only_result(directory) : NULL;
  directory_remove(directory);
  if (!started)
    die("%s", error->message);
  if (!result)
    say("the loop gave no results: %s", error ? error->message : g_strstrip(err));
  *expected = g_ascii_strtod(out, NULL) * check->factor;
  return result;
}

static void keep_notes(struct selftest *test, const struct result *result, const char *method) {
  for (unsigned i = 0; i < result->notes->len; i++) {
    const char *note = result->notes->pdata[i];
    if (!g_hash_table_add(test->seen_notes, g_strdup(note)))
      continue;
    if (!g_str_equal(method, "direct"))
      g_string_append_printf(test->notes, "With PAPIINSTR_READ=%s, ", method);
    g_string_append_printf(test->notes, "%s\n", note);
  }
}

/* For one call. Of times the median is taken, which other programs disturb least. */
static double figure_of(const struct result *result, int measure, bool is_time) {
  if (result->functions->len != 1)
    return NAN;
  const struct function *function = result->functions->pdata[0];
  if (is_time && function->cost.count > 1)
    return value_as_real(function->p50_ns);
  return value_as_real(cost_value(&function->cost, measure, INCLUSIVE)) /
         (double)function->cost.count;
}

static void judge(struct selftest *test, const struct check *check, const char *reader,
                  double expected, const struct result *result) {
  bool is_time = g_str_equal(check->measure, TIME);
  double read = figure_of(result, result_measure(result, check->measure), is_time);
  bool is_right = fabs(read - expected) <= check->slack + expected * check->percent / 100;
  printf("%-21s %-10s %12.0f %14.1f %10.0f  %s\n", check->title, reader, expected, read,
         result_probe_ns(result), is_right ? "ok" : "WRONG");
  ++*(is_right ? &test->passed : &test->failed);
}

/* Where a method falls back on the reader of the one before, that is judged once. */
static void run_check(struct selftest *test, const struct check *check) {
  static const char *const methods[] = {"direct", "syscall", "papi"};
  bool is_time = g_str_equal(check->measure, TIME);
  g_autofree char *key = g_strconcat("reader:", check->measure, NULL);
  char last_reader[16] = "";
  for (size_t i = 0; i < (is_time ? 1 : G_N_ELEMENTS(methods)); i++) {
    double expected;
    struct result *result = run_loop(test, check, methods[i], &expected);
    if (!result) {
      printf("%-21s %-10s %38s  WRONG\n", check->title, methods[i], "no results");
      test->failed++;
      continue;
    }
    keep_notes(test, result, methods[i]);
    const char *reader = is_time ? "clock" : result_fact(result, key);
    if (*reader && !g_str_equal(reader, last_reader))
      judge(test, check, reader, expected, result);
    if (*reader)
      g_strlcpy(last_reader, reader, sizeof last_reader);
    result_free(result);
    if (!*last_reader) {
      printf("%-21s %-10s %38s  not counted\n", check->title, "", "");
      return;
    }
  }
}

int command_selftest(int argc, char **argv) {
  static const struct argp parser = {
      .doc = "Run loops of known time, page faults, instructions and branches through the probes "
             "and each reader, to see whether this machine's figures can be trusted.\v"
             "Figures are for one call. Exits with 1 if any is off; an event that cannot be "
             "counted here is named, and is no failure."};
  argp_parse(&parser, argc, argv, 0, NULL, NULL);
  g_autofree char *program = find_loops();
  g_autoptr(GString) notes = g_string_new(NULL);
  g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  struct selftest test = {.program = program, .notes = notes, .seen_notes = seen};
  printf("%-21s %-10s %12s %14s %10s\n", "Loop", "Reader", "Expected", "Read", "Probes, ns");
  for (size_t i = 0; i < G_N_ELEMENTS(checks); i++)
    run_check(&test, &checks[i]);
  printf("\n%s%s%u right, %u wrong\n", notes->str, notes->len ? "\n" : "", test.passed,
         test.failed);
  return test.failed > 0;
}
