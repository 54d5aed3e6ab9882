#include "cli/report/items.h"

#include "cli/view/measure.h"

#include <string.h>

static bool shows_of_items(const struct listing *listing, const struct metric *metric) {
  (void)listing;
  return metric_is_of_items(metric)
             ? metric->shown
             : metric->formula == FORMULA_USERS || strcmp(metric->name, "calls") == 0;
}

bool view_items(const struct result *result, const struct report_options *options) {
  struct listing_kind kind = {.title = "Items", .inclusive = true, .shows = shows_of_items};
  struct listing listing = listing_new(result, options, &kind);
  for (unsigned i = 0; i < result->functions->len; i++) {
    const struct function *function = result->functions->pdata[i];
    if (function->items != MISSING && function->cost.count > 0)
      listing_offer(&listing, function, &function->cost, NULL);
  }
  listing_keep_top(&listing);
  if (listing.lines->len > 0 &&
      listing_has_values(&listing, metric_named(listing.metrics, "empty")))
    kind.legend = "Busy calls are those that had items; the others are empty.";
  return listing_finish(&listing, "");
}

static char *value_detail(const struct line *line) {
  return value_text(((const struct value *)line->item)->value);
}

/* A lock's values differ in their waits, and those are apart from how busy the machine was. */
static bool shows_of_values(const struct listing *listing, const struct metric *metric) {
  const struct result *result = listing->result;
  if (metric->scope == SELF || metric->formula == FORMULA_ITEMS_EACH ||
      metric->formula == FORMULA_SHARE)
    return false;
  const char *total = metric->formula == FORMULA_VALUE ? measure_name(result, metric->measure) : "";
  if (strcmp(total, BLOCKED_TIME) == 0)
    return measure_total(result, metric->measure) > 0;
  return metric->shown && strcmp(total, CPU_TIME) != 0;
}

/* The two figures are rounded apart, hence the margin. */
static bool any_exceeds_its_function(const struct listing *listing) {
  int time = result_measure(listing->result, pi_time_measures[PI_TIME_NS]);
  for (unsigned i = 0; i < listing->lines->len; i++) {
    const struct value *value = g_array_index(listing->lines, struct line, i).item;
    int64_t whole = cost_value(&value->function->cost, time, INCLUSIVE);
    if (whole != MISSING && cost_value(&value->cost, time, INCLUSIVE) > whole + whole / 100 + 1)
      return true;
  }
  return false;
}

bool view_values(const struct result *result, const struct report_options *options) {
  struct listing_kind kind = {.title = "Values",
                              .inclusive = true,
                              .by_wall_clock = true,
                              .of_calls = true,
                              .shows = shows_of_values,
                              .detail_heading = "value",
                              .detail_need = NEED_ALWAYS,
                              .detail = value_detail};
  struct listing listing = listing_new(result, options, &kind);
  for (unsigned i = 0; i < result->values->len; i++) {
    const struct value *value = result->values->pdata[i];
    if (value->cost.count != 0)
      listing_offer(&listing, value->function, &value->cost, value);
  }
  listing_keep_top(&listing);
  listing_group(&listing);
  if (any_exceeds_its_function(&listing))
    kind.legend = "A value's total can exceed its function's: it adds up whole calls, also "
                  "recursive ones and those that began before a window.";
  return listing_finish(&listing, "");
}
