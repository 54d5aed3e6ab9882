#include "cli/html/profile.h"

#include "cli/base/text.h"
#include "cli/html/columns.h"
#include "cli/html/moments.h"
#include "cli/result/window.h"
#include "cli/view/caveats.h"
#include "cli/view/measure.h"
#include "cli/view/metric.h"
#include "cli/view/short_calls.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static json_object *new_facts(const struct result *result) {
  json_object *facts = json_object_new_array();
  for (unsigned i = 0; i < result->facts->len; i++) {
    const struct fact *fact = result->facts->pdata[i];
    json_object *pair = push(facts, json_object_new_array());
    push_text(pair, fact->key);
    push_text(pair, fact->value);
  }
  return facts;
}

static json_object *new_caveats(const struct result *result) {
  json_object *list = json_object_new_array();
  g_autoptr(GArray) caveats = caveats_of(result);
  for (unsigned i = 0; i < caveats->len; i++) {
    const struct caveat *caveat = &g_array_index(caveats, struct caveat, i);
    json_object *item = push(list, json_object_new_object());
    put_text(item, "text", caveat->text);
    put(item, "isSerious", json_object_new_boolean(caveat->is_serious));
  }
  return list;
}

static void put_measure_kinds(json_object *profile, const struct result *result) {
  json_object *times = put_array(profile, "times");
  for (unsigned i = 0; i < result->measures->len; i++)
    if (text_is_time(result->measures->pdata[i]))
      push_text(times, result->measures->pdata[i]);
  put_text(profile, "ranking", measure_name(result, ranking_measure(result)));
  put(profile, "hasWaiting", json_object_new_boolean(result_has_waiting(result)));
}

/* Those of `papiinstr report`. */
static void put_derived(json_object *table, const struct result *result) {
  json_object *ratios = put_array(table, "ratios"), *users = put_array(table, "metrics");
  g_autoptr(GPtrArray) metrics = metrics_of(result);
  for (unsigned i = 0; i < metrics->len; i++) {
    const struct metric *metric = metrics->pdata[i];
    if (metric->formula != FORMULA_RATIO && metric->formula != FORMULA_USERS)
      continue;
    json_object *values = json_object_new_array();
    for (unsigned row = 0; row < result->functions->len; row++) {
      const struct function *function = result->functions->pdata[row];
      double value =
          metric_value(metric, &(struct line){.function = function, .cost = &function->cost});
      push(values, new_real(metric->is_percentage ? value / 100 : value));
    }
    if (metric->formula == FORMULA_USERS) {
      put(push_named(users, metric->name, values), "isTime",
          json_object_new_boolean(metric->is_time));
      continue;
    }
    json_object *ratio = push_named(ratios, metric->column.heading, values);
    put_text(ratio, "measure", result->measures->pdata[metric->measure]);
    put(ratio, "isShare", json_object_new_boolean(metric->is_percentage));
  }
}

static json_object *new_spread(const struct result *result, enum over over, enum scope scope) {
  json_object *spread = json_object_new_object();
  put_text(spread, "over", over_names[over]);
  put_text(spread, "scope", scope == SELF ? "Self" : "Inclusive");
  json_object *means = put_array(spread, "mean"), *most = put_array(spread, "most");
  json_object *costs = put_array(spread, "cost"), *slowest = put_array(spread, "slowest");
  for (unsigned row = 0; row < result->functions->len; row++) {
    const struct function *function = result->functions->pdata[row];
    const union pi_balance *balance = balance_of(function, NULL, over, scope);
    double cost = waits_for_others(result, function)
                      ? NAN
                      : imbalance_statistic(result, balance, over, STATISTIC_COST);
    g_autofree char *name = imbalance_slowest(result, balance, over);
    push(means, new_real(imbalance_statistic(result, balance, over, STATISTIC_MEAN)));
    push(most, new_real(imbalance_statistic(result, balance, over, STATISTIC_MAX)));
    push(costs, new_real(cost));
    push_text(slowest, cost > 0 ? name : "");
  }
  return spread;
}

static void put_spreads(json_object *table, const struct result *result) {
  json_object *spreads = put_array(table, "spreads");
  for (enum over over = 0; over < OVER_COUNT; over++) {
    if (!imbalance_is_known(result, over))
      continue;
    push(spreads, new_spread(result, over, SELF));
    push(spreads, new_spread(result, over, INCLUSIVE));
  }
}

static void put_identities(json_object *table, const struct result *result) {
  json_object *symbols = put_array(table, "symbol");
  json_object *listed = put_array(table, "listed");
  json_object *too_short = put_array(table, "tooShort");
  json_object *counted_only = put_array(table, "countedOnly");
  struct short_calls scale = short_calls_of(result);
  put(table, "shortLimitNs", new_real(scale.limit_ns));
  for (unsigned i = 0; i < result->functions->len; i++) {
    const struct function *function = result->functions->pdata[i];
    push_text(symbols, strcmp(function->symbol, function->name) == 0 ? "" : function->symbol);
    if (function->processes > 0)
      push(listed, new_figure(i));
    if (is_too_short(&scale, function))
      push(too_short, new_figure(i));
    if (function_counted_only(function))
      push(counted_only, new_figure(i));
  }
}

static json_object *new_functions(const struct result *result) {
  const GPtrArray *functions = result->functions;
  json_object *table = json_object_new_object();
  put_identities(table, result);
  put(table, "name", text_column(functions, offsetof(struct function, label)));
  put(table, "file", text_column(functions, offsetof(struct function, file)));
  put(table, "line", figure_column(functions, offsetof(struct function, line)));
  put_calls(table, result, functions, offsetof(struct function, cost));
  put_derived(table, result);
  put_spreads(table, result);
  if (result->processes > 1) {
    put(table, "least", measure_columns(result, functions, offsetof(struct function, least)));
    put(table, "most", measure_columns(result, functions, offsetof(struct function, most)));
  }
  return table;
}

/* One string for each function, which the page splits only when it shows that function. */
static json_object *new_histograms(const GPtrArray *functions) {
  json_object *histograms = json_object_new_array();
  g_autoptr(GString) text = g_string_new(NULL);
  for (unsigned i = 0; i < functions->len; i++) {
    const struct function *function = functions->pdata[i];
    g_string_truncate(text, 0);
    for (unsigned at = 0; at < function->histogram.count; at++) {
      const struct pi_bucket_cells *bucket = &function->histogram.buckets[at];
      if (bucket->count > 0)
        g_string_append_printf(text, " %" PRId64 " %" PRId64 " %" PRId64, bucket->low_ns,
                               bucket->high_ns, bucket->count);
    }
    push_text(histograms, text->str);
  }
  return histograms;
}

void append_profile(GString *page, const struct result *result) {
  json_object *profile = json_object_new_object();
  put(profile, "facts", new_facts(result));
  json_object *notes = put_array(profile, "notes");
  for (unsigned i = 0; i < result->notes->len; i++)
    push_text(notes, result->notes->pdata[i]);
  put(profile, "caveats", new_caveats(result));
  put_measure_kinds(profile, result);
  put_start(profile, run_start_ns(result));
  put(profile, "isWindow", json_object_new_boolean(window_spans() != NULL));
  put(profile, "processes", new_figure(result->processes));
  put(profile, "functions", new_functions(result));
  append_block(page, profile, "profile");
  append_block(page, new_histograms(result->functions), "histograms");
}
