#include "runtime/output/measures.h"

#include "runtime/base/options.h"
#include "runtime/snapshot/estimate.h"
#include "runtime/sources/simulated.h"

#include <string.h>

bool pi_is_simulated(void) {
  return pi_measuring.width && pi_measuring.plan->simulated;
}

void pi_output_start(struct pi_output *output, const struct pi_clock *clock) {
  struct pi_writer *writer = &output->writer;
  output->clock = clock;
  output->first = pi_is_simulated() ? PI_TIME_MEASURES : 0;
  *writer = (struct pi_writer){.measures = output->names + output->first};
  if (!pi_measuring.width)
    return;
  writer->has = (pi_is_simulated() ? PI_WHEN_SIMULATED : PI_WHEN_TIMED) |
                (pi_options.sample ? PI_WHEN_SAMPLED : 0);
  writer->measure_count = PI_TIME_MEASURES + pi_measuring.plan->event_count - output->first;
  for (unsigned i = 0; i < PI_TIME_MEASURES; i++)
    output->names[i] = pi_time_measures[i];
  for (unsigned event = 0; event < pi_measuring.plan->event_count; event++)
    output->names[PI_TIME_MEASURES + event] = pi_measuring.plan->events[event].name;
}

static struct cost cost_of(struct pi_output *output, uint64_t count, bool with_margins) {
  return (struct cost){(int64_t)count, output->writer.measure_count,
                       output->figures + output->first,
                       with_margins ? output->margins + output->first : NULL};
}

static int64_t within(int64_t value, int64_t most) {
  return value < 0 ? 0 : value > most ? most : value;
}

/* `terms` is followed by the waits, as in all the runtime's figures. */
static void set_values(struct pi_output *output, enum scope scope, pi_wide time,
                       const int64_t *terms, uint32_t counting) {
  struct figure *figures = output->figures;
  const int64_t *waits = terms + pi_measuring.width - 1;
  int64_t time_ns = (int64_t)pi_clock_ns(output->clock, time);
  int64_t off_cpu_ns = within(waits[PI_OFF_CPU], time_ns);
  figures[PI_TIME_NS].value[scope] = time_ns;
  figures[PI_REAL_CYCLES].value[scope] = (int64_t)pi_clock_ticks(time);
  figures[PI_OFF_CPU_NS].value[scope] = off_cpu_ns;
  figures[PI_PREEMPTED_NS].value[scope] = within(waits[PI_PREEMPTED], off_cpu_ns);
  const struct pi_event_plan *plan = pi_measuring.plan;
  for (unsigned event = 0; event < plan->event_count; event++)
    figures[PI_TIME_MEASURES + event].value[scope] =
        plan->events[event].is_cpu_time ? time_ns - off_cpu_ns
        : plan->events[event].terms & ~counting
            ? MISSING
            : within(pi_event_value(plan, event, terms), INT64_MAX);
}

/* How far the event moves if each term in turn is off by its error. */
static int64_t event_error(unsigned event, int64_t *terms, const pi_wide *errors) {
  int64_t value = pi_event_value(pi_measuring.plan, event, terms), error = 0;
  for (unsigned term = 0; term < pi_measuring.plan->term_count; term++) {
    terms[term] += (int64_t)errors[term];
    int64_t change = pi_event_value(pi_measuring.plan, event, terms) - value;
    terms[term] -= (int64_t)errors[term];
    error += change < 0 ? -change : change;
  }
  return error;
}

static void convert_errors(const struct pi_output *output, int64_t *terms, const pi_wide *errors,
                           int64_t *out) {
  out[PI_TIME_NS] = (int64_t)pi_clock_ns(output->clock, errors[0]);
  out[PI_REAL_CYCLES] = (int64_t)pi_clock_ticks(errors[0]);
  out[PI_OFF_CPU_NS] = (int64_t)errors[pi_wait_measure(PI_OFF_CPU)];
  out[PI_PREEMPTED_NS] = (int64_t)errors[pi_wait_measure(PI_PREEMPTED)];
  for (unsigned event = 0; event < pi_measuring.plan->event_count; event++)
    out[PI_TIME_MEASURES + event] = pi_measuring.plan->events[event].is_cpu_time
                                        ? out[PI_TIME_NS] + out[PI_OFF_CPU_NS]
                                        : event_error(event, terms, errors + 1);
}

static void set_margins(struct pi_output *output, enum scope scope, int64_t *terms,
                        const pi_wide *variance, const pi_wide *bias) {
  pi_wide whole[PI_MAX_MEASURES] = {0};
  for (unsigned i = 0; i < pi_measure_count(); i++)
    whole[i] = pi_sample_error(variance[i], bias[i]);
  int64_t errors[PI_MOST_MEASURES] = {0}, biases[PI_MOST_MEASURES] = {0};
  convert_errors(output, terms, whole, errors);
  convert_errors(output, terms, bias, biases);
  for (unsigned i = 0; i < output->first + output->writer.measure_count; i++)
    output->margins[i][scope] = (struct margin){errors[i], .bias = within(biases[i], errors[i])};
}

struct cost pi_cost_of_sums(struct pi_output *output, const struct pi_sums *sums) {
  if (!sums->figures)
    return (struct cost){.count = (int64_t)sums->calls};
  for (enum scope scope = 0; scope < SCOPE_COUNT; scope++) {
    enum pi_side side = scope == SELF ? PI_SELF : PI_INCLUSIVE;
    const pi_wide *values = pi_sums_read(sums, side, PI_VALUE);
    int64_t terms[PI_MAX_MEASURES] = {0};
    for (unsigned i = 1; i < pi_measure_count(); i++)
      terms[i - 1] = (int64_t)values[i];
    set_values(output, scope, values[0], terms, ~sums->lost_terms);
    if (pi_options.sample)
      set_margins(output, scope, terms, pi_sums_read(sums, side, PI_VARIANCE),
                  pi_sums_read(sums, side, PI_BIAS));
  }
  return cost_of(output, sums->calls, pi_options.sample);
}

struct cost pi_cost_of_call(struct pi_output *output, const uint64_t *elapsed, uint32_t counting) {
  set_values(output, INCLUSIVE, within((int64_t)elapsed[0], INT64_MAX),
             (const int64_t *)elapsed + 1, counting);
  return cost_of(output, 1, false);
}

struct cost pi_cost_of_terms(struct pi_output *output, const int64_t *terms) {
  int64_t with_waits[PI_MAX_MEASURES] = {0};
  memcpy(with_waits, terms, pi_measuring.plan->term_count * sizeof *terms);
  uint32_t by_line = 0;
  for (unsigned term = 0, column; term < pi_measuring.plan->term_count; term++)
    by_line |= (uint32_t)pi_term_column(&pi_measuring.plan->terms[term], &column) << term;
  set_values(output, INCLUSIVE, 0, with_waits, by_line);
  return cost_of(output, 0, false);
}

/* A trace is written bit by bit, and its timestamps must keep their order. So where there is one,
 * the rate is the one fixed at the start, and not the clock's better one. */
int64_t pi_time_of_day_ns(const struct pi_clock *clock, uint64_t time) {
  uint64_t scale = pi_measuring.traces ? pi_bucket_scale : clock->ns_scale;
  return (int64_t)(clock->start_wall_ns + pi_scale_to_ns(scale, time - clock->start_time));
}

struct pi_subject pi_subject_of(const struct pi_function *function) {
  const struct pi_site_description *description = function->description;
  return (struct pi_subject){description->name, description->symbol, description->file, NULL};
}
