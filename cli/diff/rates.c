#include "cli/diff/rates.h"

#include "cli/base/message.h"
#include "cli/view/measure.h"
#include "cli/view/metric.h"
#include "common/results/percentile.h"

#include <math.h>
#include <string.h>

/* One gate tests many functions, so it allows more than the usual two. */
#define STANDARD_ERRORS 3
/* What a reading of one call can be off. */
#define READING_NS 3

static const char *without_prefixes(const char *name) {
  const char *const prefixes[] = {"busy_", "self_"};
  for (size_t i = 0; i < G_N_ELEMENTS(prefixes); i++)
    if (g_ascii_strncasecmp(name, prefixes[i], strlen(prefixes[i])) == 0)
      name += strlen(prefixes[i]);
  return name;
}

/* NaN unless it names a percentile. */
static double fraction_of(const char *name) {
  const char *bare = without_prefixes(name);
  if (!g_regex_match_simple("^p(50|99|999)(_ns)?$", bare, G_REGEX_CASELESS, 0))
    return NAN;
  g_autofree char *digits = g_strconcat("0.", bare + 1, NULL);
  return g_ascii_strtod(digits, NULL);
}

char *rate_measure(const char *name) {
  if (name && !isnan(fraction_of(name)))
    return g_strdup(TIME);
  if (!name || !g_regex_match_simple("/(call|item)$", name, G_REGEX_CASELESS, 0))
    return NULL;
  const char *bare = without_prefixes(name);
  return g_strndup(bare, (size_t)(strrchr(bare, '/') - bare));
}

/* The calls that a rate is of. */
struct sample {
  const struct calls_row *row;
  const struct pi_bucket_list *histogram;
  double timed_calls;
};

static struct sample sample_of(const struct metric *metric, const struct function *function) {
  const struct calls_sum *busy = metric_busy_calls(metric, function);
  struct sample sample = {busy ? &busy->row : CALLS_ROW(function),
                          busy ? &busy->histogram : &function->histogram, 0};
  for (unsigned i = 0; i < sample.histogram->count; i++)
    sample.timed_calls += (double)sample.histogram->buckets[i].count;
  return sample;
}

static double middle_of(const struct pi_bucket_cells *bucket) {
  return ((double)bucket->low_ns + (double)bucket->high_ns) / 2;
}

/* The least that the true mean can be, if these calls have `mean` of their `wall_mean`. Cutting
 * the calls off at any duration gives such a bound, and the best one keeps a few outliers from
 * hiding that all other calls are slower. What `mean` leaves out is taken to be in the longest. */
static double least_mean(const struct sample *sample, double mean, double wall_mean,
                         double errors) {
  const struct pi_bucket_cells *first = sample->histogram->buckets;
  const struct pi_bucket_cells *end = first + sample->histogram->count;
  double count = sample->timed_calls, rest = count, whole = 0, sum = 0, squares = 0, least = 0;
  for (const struct pi_bucket_cells *bucket = first; bucket < end; bucket++)
    whole += (double)bucket->count * middle_of(bucket);
  for (const struct pi_bucket_cells *bucket = first; bucket < end && rest > 0; bucket++) {
    double cut = fmin(middle_of(bucket) * wall_mean * count / whole, (mean * count - sum) / rest);
    double average = (sum + rest * cut) / count;
    double variance = fmax((squares + rest * cut * cut) / count - average * average, 0);
    least = fmax(least, average - errors * sqrt(variance / fmax(count - 1, 1)));
    sum += (double)bucket->count * cut;
    squares += (double)bucket->count * cut * cut;
    rest -= (double)bucket->count;
  }
  return count > 0 ? least : mean;
}

static double bucket_width(double ns) {
  return (double)(UINT64_C(1) << pi_bucket_shift((uint64_t)ns));
}

/* The least that the call of this rank can have taken. */
static double least_at(const struct sample *sample, double fraction, double percentile) {
  double least = percentile - bucket_width(percentile) / 2, seen = 0;
  for (unsigned i = 0; i < sample->histogram->count; i++) {
    least = (double)sample->histogram->buckets[i].low_ns;
    if ((seen += (double)sample->histogram->buckets[i].count) >= fraction * sample->timed_calls)
      break;
  }
  return fmax(least, value_as_real(sample->row->min_ns));
}

/* Two samples of one distribution put a duration at ranks that differ by a binomial error. So the
 * new run is surely slower only if a rank that much lower lies above the old percentile's bucket.
 */
static double percentile_noise(const struct change *change, const struct sample *samples,
                               double fraction) {
  double inverse = 1 / fmax(samples[OLD].timed_calls, 1) + 1 / fmax(samples[NEW].timed_calls, 1);
  double lower = fraction - STANDARD_ERRORS * sqrt(fraction * (1 - fraction) * inverse);
  double old = change->values[OLD], new = change->values[NEW];
  double most = fmin(old + bucket_width(old) / 2, value_as_real(samples[OLD].row->max_ns));
  return fmax(most - old, 0) + fmax(new - least_at(&samples[NEW], lower, new), 0) + READING_NS;
}

static double units_of(const struct metric *metric, const struct sample *sample) {
  return value_as_real(metric->formula == FORMULA_EACH_ITEM ? sample->row->items
                                                            : sample->row->cost.count);
}

static void add_sampling_error(struct change *change, const struct metric *metric,
                               const struct sample *sample) {
  const struct cost *cost = &sample->row->cost;
  double units = units_of(metric, sample), bias = cost_bias(cost, metric->measure, metric->scope);
  change->bias += bias / units;
  change->squared_chance +=
      pow((cost_error(cost, metric->measure, metric->scope) - bias) / units, 2);
}

/* For each call of the new run. A function with few calls may last as long as the run does, and
 * then gets more time on the CPU from a quieter machine. */
static double noise_of_mean(const struct comparison *comparison, const struct sample *samples) {
  double means[SIDE_COUNT], wall_means[SIDE_COUNT], calls[SIDE_COUNT];
  for (enum side side = OLD; side < SIDE_COUNT; side++) {
    const struct result *result = comparison->results[side];
    const struct cost *cost = &samples[side].row->cost;
    int time = result_measure(result, TIME), measure = comparison->measures[side];
    calls[side] = (double)cost->count;
    wall_means[side] = value_as_real(cost_value(cost, time, INCLUSIVE)) / calls[side];
    means[side] = measure_is_waiting(result, measure)
                      ? wall_means[side]
                      : value_as_real(cost_value(cost, measure, INCLUSIVE)) / calls[side];
  }
  double errors = STANDARD_ERRORS * sqrt(1 + calls[NEW] / calls[OLD]);
  double chance = means[NEW] - least_mean(&samples[NEW], means[NEW], wall_means[NEW], errors);
  double quieter = (wall_means[OLD] - means[OLD]) - (wall_means[NEW] - means[NEW]);
  return READING_NS + fmax(chance, 0) + (calls[NEW] < MANY_CALLS ? fmax(quieter, 0) : 0);
}

static void take_rate(const struct comparison *comparison, struct change *change,
                      const struct metric *const *metrics, double fraction) {
  struct sample samples[SIDE_COUNT];
  change->bias = change->squared_chance = 0;
  for (enum side side = OLD; side < SIDE_COUNT; side++) {
    const struct function *function = change->functions[side];
    if (!change->present[side])
      continue;
    samples[side] = sample_of(metrics[side], function);
    change->units = fmax(units_of(metrics[side], &samples[side]), 0);
    change->values[side] =
        metric_value(metrics[side], &(struct line){.function = function, .cost = &function->cost});
  }
  if (!change->present[OLD] || !change->present[NEW] || isnan(change_growth(change)))
    return;
  if (!isnan(fraction)) {
    change->bias = percentile_noise(change, samples, fraction);
    return;
  }
  if (metrics[NEW]->is_time)
    change->bias =
        noise_of_mean(comparison, samples) * (double)samples[NEW].row->cost.count / change->units;
  for (enum side side = OLD; side < SIDE_COUNT; side++)
    add_sampling_error(change, metrics[side], &samples[side]);
}

static const struct metric *rate_in(const struct comparison *comparison, enum side side,
                                    const GPtrArray *metrics, const char *name) {
  const struct result *result = comparison->results[side];
  const char *bare = without_prefixes(name), *unit = strrchr(name, '/');
  bool is_busy = g_ascii_strncasecmp(name, "busy_", strlen("busy_")) == 0;
  if (!(result->has & PI_WHEN_ITEMS) &&
      (is_busy || (unit && g_ascii_strcasecmp(unit, "/item") == 0)))
    die("the %s result has no items; build with items=", side == OLD ? "old" : "new");
  g_autofree char *column =
      unit ? g_strdup_printf("%.*s%s%s", (int)(bare - name), name,
                             measure_name(result, comparison->measures[side]), unit)
           : g_strdup(name);
  return metric_named(metrics, column);
}

char *take_rates(const struct comparison *comparison, const char *name, GArray *changes) {
  g_autoptr(GPtrArray) of_old = metrics_of(comparison->results[OLD]);
  g_autoptr(GPtrArray) of_new = metrics_of(comparison->results[NEW]);
  const struct metric *metrics[] = {rate_in(comparison, OLD, of_old, name),
                                    rate_in(comparison, NEW, of_new, name)};
  double fraction = fraction_of(name);
  unsigned kept = 0;
  for (unsigned i = 0; i < changes->len; i++) {
    struct change change = g_array_index(changes, struct change, i);
    take_rate(comparison, &change, metrics, fraction);
    if ((change.present[OLD] && !isnan(change.values[OLD])) ||
        (change.present[NEW] && !isnan(change.values[NEW])))
      g_array_index(changes, struct change, kept++) = change;
  }
  g_array_set_size(changes, kept);
  changes_sort(changes);
  return g_strdup(metrics[NEW]->name);
}
