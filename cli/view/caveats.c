#include "cli/view/caveats.h"

#include "cli/base/order.h"
#include "cli/base/text.h"
#include "cli/result/store.h"
#include "cli/view/imbalance.h"
#include "cli/view/measure.h"

#include <math.h>
#include <string.h>

/* As in the runtime's closing line. Less time than this disturbs nothing, whatever its share. */
#define DISTURBING_SHARE 0.1
#define DISTURBING_NS 2e6
#define NOTABLE_UNSEEN_PERCENT 10
#define MOST_NAMED 3

static void clear_caveat(gpointer caveat) {
  g_free(((struct caveat *)caveat)->text);
}

/* Takes over `text`, which may be null. */
static void add(GArray *caveats, bool is_serious, char *text) {
  if (text)
    g_array_append_vals(caveats, &(struct caveat){text, is_serious}, 1);
}

static double number_fact(const struct result *result, const char *key) {
  const char *text = result_fact(result, key);
  char *end;
  double number = g_ascii_strtod(text, &end);
  return end == text ? NAN : number;
}

static char *ending(const struct result *result) {
  const char *ended = result_fact(result, "ended");
  if (strcmp(ended, "running") == 0)
    return g_strdup("The process was still running when this was written.");
  if (strchr(ended, ','))
    return g_strdup_printf("The processes ended in different ways: %s.", ended);
  return *ended && strcmp(ended, "exit 0") != 0 ? g_strdup_printf("Ended by %s.", ended) : NULL;
}

/* Threads run side by side, so the share of the run is that of the thread with the most probes. */
static void add_probe_time(GArray *caveats, const struct result *result) {
  double all = number_fact(result, "probes_ns");
  if (!(all > 0))
    return;
  double most = fmin(number_fact(result, "most_probes_ns"), all);
  double share = most / number_fact(result, "elapsed_ns");
  bool disturbs = share > DISTURBING_SHARE && most > DISTURBING_NS;
  g_autofree char *time = text_duration(all);
  GString *text = g_string_new(NULL);
  g_string_printf(text, "The probes took %s in all", time);
  if (isfinite(share))
    g_string_append_printf(text,
                           most < all ? ", and in any one thread at most %.1f%% of the run"
                                      : ", %.1f%% of the run",
                           100 * fmin(share, 1));
  const char *cure = result_fact(result, "probes_cure");
  if (!*cure || strcmp(cure, "mixed") == 0)
    cure = "leave out the functions that 'papiinstr suggest' lists";
  if (disturbs)
    g_string_append_printf(text, ". That is enough to change how the program behaves: %s", cure);
  g_string_append_c(text, '.');
  add(caveats, disturbs, g_string_free(text, FALSE));
}

static void add_simulation(GArray *caveats, const struct result *result) {
  const char *model = result_fact(result, "model");
  if (strcmp(model, "mixed") == 0)
    add(caveats, true, g_strdup("The processes were not all simulated with the same model."));
  else if (*model)
    add(caveats, false, g_strdup_printf("Simulated with %s, so there are no times.", model));
  double unseen = number_fact(result, "unseen_percent");
  if (unseen >= NOTABLE_UNSEEN_PERCENT)
    add(caveats, true,
        g_strdup_printf(
            "About %.0f%% of the run's CPU time was in prebuilt code, which the model cannot see.",
            unseen));
}

char *switched_off_advice(const struct result *result) {
  double calls = number_fact(result, "switched_off_calls");
  if (!(calls > 0))
    return NULL;
  const char *filter = result_fact(result, "filter");
  g_autofree char *count = text_count(calls);
  return g_strdup_printf(
      "Probes that PAPIINSTR_FILTER switched off still ran %s times, and they keep loops from "
      "being optimized. Rebuild with -fplugin-arg-papiinstr-filter=%s.",
      count, *filter && strcmp(filter, "mixed") != 0 ? filter : "FILE");
}

static int by_most_calls(gconstpointer a, gconstpointer b) {
  int64_t first = (*(struct callpath *const *)a)->cost.count;
  int64_t second = (*(struct callpath *const *)b)->cost.count;
  return DESCENDING(first, second);
}

/* A large program has hundreds of such functions. */
static char *partly_measured(const struct result *result) {
  const struct callpath *root = store_find_unmeasured(result);
  g_autoptr(GPtrArray) rows = g_ptr_array_new();
  for (struct callpath *row = root ? root->first_child : NULL; row; row = row->next_sibling)
    if (row->cost.count > 0 && !function_counted_only(row->function))
      g_ptr_array_add(rows, row);
  if (!rows->len)
    return NULL;
  g_ptr_array_sort(rows, by_most_calls);
  GString *text = g_string_new("The figures leave out");
  for (unsigned i = 0; i < MIN(rows->len, MOST_NAMED); i++) {
    const struct callpath *row = rows->pdata[i];
    g_autofree char *left_out = text_count((double)row->cost.count);
    g_autofree char *all = text_count((double)row->function->cost.count);
    g_string_append_printf(text, "%s %s of the %s calls of %s", i ? "," : "", left_out, all,
                           row->function->label);
  }
  if (rows->len > MOST_NAMED)
    g_string_append_printf(text, ", and calls of %u more", rows->len - MOST_NAMED);
  g_string_append(text, "; see " PI_UNMEASURED " in the call tree.");
  return g_string_free(text, FALSE);
}

static char *summed_times(const struct result *result) {
  if (!result_is_summed(result) || result_measure(result, TIME) < 0)
    return NULL;
  return g_strdup_printf("Times are summed over %s, unless they are called wall-clock.",
                         result->processes == 1               ? "threads"
                         : number_fact(result, "threads") > 1 ? "threads and processes"
                                                              : "processes");
}

GArray *caveats_of(const struct result *result) {
  GArray *caveats = g_array_new(FALSE, FALSE, sizeof(struct caveat));
  g_array_set_clear_func(caveats, clear_caveat);
  add(caveats, true, ending(result));
  if (strcmp(result_fact(result, "job"), "mixed") == 0)
    add(caveats, true, g_strdup("This is the sum of several jobs, not the ranks of one."));
  add(caveats, false, summed_times(result));
  add(caveats, false, parallel_shares(result));
  add_simulation(caveats, result);
  add_probe_time(caveats, result);
  add(caveats, true, switched_off_advice(result));
  add(caveats, false, partly_measured(result));
  if (result->sampled)
    add(caveats, false,
        g_strdup("Sampled: calls are exact and other figures are estimates. Their errors cannot "
                 "allow for rare long calls that no sample caught."));
  const char *compensated = result_fact(result, "compensated");
  if (!*result_fact(result, "model") && *compensated && strcmp(compensated, "yes") != 0)
    add(caveats, false, g_strdup("Figures include the probes' own cost."));
  return caveats;
}
