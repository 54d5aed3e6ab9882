#include "cli/view/short_calls.h"

#include "cli/view/measure.h"

#include <math.h>

/* Ten times the 3 ns that a reading can be off. Slower probes are less exact in proportion. */
#define SHORTEST_EXACT_NS 30
#define PROBES_PER_LIMIT 2
/* A function that averages this much is not short, however few of its calls make it so. */
#define ALWAYS_TIMED_NS 5000

struct short_calls short_calls_of(const struct result *result) {
  int preempted = result_measure(result, PREEMPTED_TIME);
  bool has_preempted = preempted >= 0 && measure_has_figures(result, preempted);
  bool raw = g_ascii_strcasecmp(result_fact(result, "compensated"), "no") == 0;
  return (struct short_calls){
      .time = result_measure(result, TIME),
      .interruptions = has_preempted ? preempted : result_measure(result, OFF_CPU_TIME),
      .own_probes_ns = raw ? fmax(result_probe_cost(result, "inner", TIME), 0) : 0,
      .limit_ns = fmax(SHORTEST_EXACT_NS, result_probe_ns(result) / PROBES_PER_LIMIT)};
}

/* Half the calls take at most p50 and nearly all others at most p99, so without the slowest
 * hundredth the mean is no more than halfway between them. */
double typical_call_ns(const struct short_calls *scale, const struct function *function) {
  int64_t time = cost_value(&function->cost, scale->time, INCLUSIVE);
  if (time == MISSING || function->cost.count == 0 || function->sampled > 0)
    return NAN;
  time -= MAX(cost_value(&function->cost, scale->interruptions, INCLUSIVE), 0);
  double mean = (double)time / (double)function->cost.count;
  if (mean < ALWAYS_TIMED_NS)
    mean = fmin(mean, (value_as_real(function->p50_ns) + value_as_real(function->p99_ns)) / 2);
  return fmax(mean - scale->own_probes_ns, 0);
}

bool is_too_short(const struct short_calls *scale, const struct function *function) {
  return typical_call_ns(scale, function) < scale->limit_ns;
}
