#include "cli/report/functions.h"

#include "cli/base/text.h"
#include "cli/result/store.h"

#include <string.h>

static char *function_place(const struct line *line) {
  return text_place(line->function->file, line->function->line);
}

static const struct listing_kind function_kind = {
    .title = "Functions", .detail_heading = "defined at", .detail = function_place};

bool view_functions(const struct result *result, const struct report_options *options) {
  struct listing listing = listing_new(result, options, &function_kind);
  for (unsigned i = 0; i < result->functions->len; i++) {
    const struct function *function = result->functions->pdata[i];
    if (function->processes > 0)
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
  return (a->function->index > b->function->index) - (a->function->index < b->function->index);
}

/* `sites` are those of one thread, with each function's together. */
static bool view_thread(const struct result *result, const struct report_options *options,
                        struct site *const *sites, unsigned count) {
  struct listing listing = listing_new(result, options, &function_kind);
  struct cost *sum = NULL;
  for (unsigned i = 0; i < count; i++) {
    if (i == 0 || sites[i]->function != sites[i - 1]->function) {
      sum = PI_NEW(store_arena(result), struct cost, 1);
      listing_offer(&listing, sites[i]->function, sum, NULL);
    }
    cost_add(store_arena(result), sum, &sites[i]->cost);
  }
  listing_keep_top(&listing);
  const char *name = sites[0]->thread_name;
  g_autofree char *subject = *name ? g_strdup_printf(" of thread %s (%s)", sites[0]->thread, name)
                                   : g_strdup_printf(" of thread %s", sites[0]->thread);
  return listing_finish(&listing, subject);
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
  static const struct listing_kind kind = {
      .title = "Sites", .detail_heading = "site", .detail_need = NEED_ALWAYS, .detail = site_place};
  struct listing listing = listing_new(result, options, &kind);
  for (unsigned i = 0; i < result->sites->len; i++) {
    const struct site *site = result->sites->pdata[i];
    listing_offer(&listing, site->function, &site->cost, site);
  }
  listing_keep_top(&listing);
  return listing_finish(&listing, "");
}
