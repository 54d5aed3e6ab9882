#include "cli/report/functions.h"

#include "cli/base/order.h"
#include "cli/base/text.h"
#include "cli/view/measure.h"

#include <string.h>

static char *function_place(const struct line *line) {
  return text_place(line->function->file, line->function->line);
}

#define AT_DEFINITION .detail_heading = "defined at", .detail = function_place

static const struct listing_kind function_kind = {
    .title = "Functions", .of_calls = true, AT_DEFINITION};
static const struct listing_kind counted_kind = {
    .title = "Counted-only functions",
    .of_calls = true,
    .legend = "These were too short to time, or built count-only. Their cost is in their callers' "
              "self figures.",
    AT_DEFINITION};
static const struct listing_kind waiting_kind = {
    .title = "Waiting",
    .of_waiting = true,
    .legend =
        "A preempted thread was ready to run; a blocked one slept or waited for I/O or a lock.",
    AT_DEFINITION};

/* `lines` is an array of struct line. Where a figure orders them, those that were only counted
 * would always come last and be cut off, so they get a table of their own. */
static bool print_functions(const struct result *result, const struct report_options *options,
                            const GArray *lines, const char *subject) {
  struct listing timed = listing_new(result, options, &function_kind);
  struct listing counted = listing_new(result, options, &counted_kind);
  bool apart = timed.sort && timed.sort->measure != MEASURE_COUNT;
  for (unsigned i = 0; i < lines->len; i++) {
    const struct line *line = &g_array_index(lines, struct line, i);
    listing_offer(apart && function_counted_only(line->function) ? &counted : &timed,
                  line->function, line->cost, NULL);
  }
  listing_keep_top(&timed);
  listing_keep_top(&counted);
  bool printed = listing_finish(&timed, subject);
  return listing_finish(&counted, subject) || printed;
}

static void append_line(GArray *lines, const struct function *function, const struct cost *cost) {
  g_array_append_vals(lines, &(struct line){.function = function, .cost = cost}, 1);
}

bool view_functions(const struct result *result, const struct report_options *options) {
  g_autoptr(GArray) lines = g_array_new(FALSE, FALSE, sizeof(struct line));
  for (unsigned i = 0; i < result->functions->len; i++) {
    const struct function *function = result->functions->pdata[i];
    if (function->processes > 0)
      append_line(lines, function, &function->cost);
  }
  return print_functions(result, options, lines, "");
}

bool view_waiting(const struct result *result, const struct report_options *options) {
  struct listing listing = listing_new(result, options, &waiting_kind);
  int off_cpu = result_measure(result, OFF_CPU_TIME);
  for (unsigned i = 0; i < result->functions->len; i++) {
    const struct function *function = result->functions->pdata[i];
    if (cost_value(&function->cost, off_cpu, SELF) > 0)
      listing_offer(&listing, function, &function->cost, NULL);
  }
  listing_keep_top(&listing);
  return listing_finish(&listing, "");
}

static int by_thread_and_function(gconstpointer first, gconstpointer second) {
  const struct site *a = *(struct site *const *)first;
  const struct site *b = *(struct site *const *)second;
  if (a->thread != b->thread)
    return strverscmp(a->thread, b->thread);
  return ASCENDING(a->function->index, b->function->index);
}

/* `sites` are those of one thread, with each function's together. */
static bool view_thread(const struct result *result, const struct report_options *options,
                        struct site *const *sites, unsigned count) {
  g_autoptr(GArray) lines = g_array_new(FALSE, FALSE, sizeof(struct line));
  g_autofree struct calls_sum *sums = g_new0(struct calls_sum, count);
  for (unsigned i = 0; i < count; i++) {
    if (i == 0 || sites[i]->function != sites[i - 1]->function)
      append_line(lines, sites[i]->function, &sums[lines->len].row.cost);
    calls_add(result, &sums[lines->len - 1], CALLS_ROW(sites[i]), &sites[i]->histogram);
  }
  for (unsigned i = 0; i < lines->len; i++)
    calls_finish(&sums[i]);
  const char *name = sites[0]->thread_name;
  g_autofree char *subject = *name ? g_strdup_printf(" of thread %s (%s)", sites[0]->thread, name)
                                   : g_strdup_printf(" of thread %s", sites[0]->thread);
  return print_functions(result, options, lines, subject);
}

bool view_threads(const struct result *result, const struct report_options *options) {
  g_autoptr(GPtrArray) sorted = g_ptr_array_copy(result->sites, NULL, NULL);
  g_ptr_array_sort(sorted, by_thread_and_function);
  struct site *const *sites = (struct site *const *)sorted->pdata;
  bool printed = false;
  for (unsigned first = 0, end = 0; first < sorted->len; first = end) {
    while (end < sorted->len && sites[end]->thread == sites[first]->thread)
      end++;
    printed |= view_thread(result, options, sites + first, end - first);
  }
  return printed;
}

static char *site_place(const struct line *line) {
  const struct site *site = line->item;
  g_autofree char *place = text_place(site->file, site->line);
  return g_strdup_printf("%s %s, thread %s", site->kind, place, site->thread);
}

bool view_sites(const struct result *result, const struct report_options *options) {
  static const struct listing_kind kind = {.title = "Sites",
                                           .of_calls = true,
                                           .detail_heading = "site",
                                           .detail_need = NEED_ALWAYS,
                                           .detail = site_place};
  struct listing listing = listing_new(result, options, &kind);
  for (unsigned i = 0; i < result->sites->len; i++) {
    const struct site *site = result->sites->pdata[i];
    listing_offer(&listing, site->function, &site->cost, site);
  }
  listing_keep_top(&listing);
  return listing_finish(&listing, "");
}
