#include "runtime/output/columns.h"

#include "runtime/base/options.h"
#include "runtime/snapshot/estimate.h"

#include <string.h>

enum {
  TIME_COLUMNS = 2
};

static void prefixed_name(struct pi_csv *csv, const char *prefix, const char *name) {
  char text[sizeof "error_self_" + PI_EVENT_NAME_SIZE];
  stpcpy(stpcpy(text, prefix), name);
  pi_csv_text(csv, text);
}

void pi_measure_names(struct pi_csv *csv, const char *prefix) {
  prefixed_name(csv, prefix, "time_ns");
  prefixed_name(csv, prefix, "real_cycles");
  for (unsigned event = 0; event < pi_measuring.plan->event_count; event++)
    prefixed_name(csv, prefix, pi_measuring.plan->events[event].name);
}

void pi_time_cells(struct pi_csv *csv, const struct pi_clock *clock, pi_wide time) {
  pi_csv_number(csv, pi_clock_ns(clock, time));
  pi_csv_number(csv, pi_clock_ticks(time));
}

/* How far the event moves if each term in turn is off by its error. */
static int64_t event_error(unsigned event, int64_t *terms, const int64_t *errors) {
  int64_t value = pi_event_value(pi_measuring.plan, event, terms), error = 0;
  for (unsigned term = 0; term < pi_measuring.plan->term_count; term++) {
    terms[term] += errors[term];
    int64_t change = pi_event_value(pi_measuring.plan, event, terms) - value;
    terms[term] -= errors[term];
    error += change < 0 ? -change : change;
  }
  return error;
}

static void event_cell(struct pi_csv *csv, unsigned event, int64_t value, uint32_t counting) {
  if (pi_measuring.plan->events[event].terms & ~counting)
    pi_csv_empty(csv);
  else
    pi_csv_number(csv, value < 0 ? 0 : (uint64_t)value);
}

void pi_event_cells(struct pi_csv *csv, const int64_t *terms, uint32_t counting) {
  for (unsigned event = 0; event < pi_measuring.plan->event_count; event++)
    event_cell(csv, event, pi_event_value(pi_measuring.plan, event, terms), counting);
}

static unsigned column_groups(void) {
  return !pi_measuring.width ? 0 : pi_options.sample ? 2 * PI_SIDES : PI_SIDES;
}

void pi_sums_names(struct pi_csv *csv) {
  static const char *const prefixes[] = {"", "self_", "error_", "error_self_"};
  for (unsigned group = 0, groups = column_groups(); group < groups; group++)
    pi_measure_names(csv, prefixes[group]);
}

static void side_cells(struct pi_csv *csv, const struct pi_clock *clock, const struct pi_sums *sums,
                       enum pi_side side, bool as_error) {
  const pi_wide *values = pi_sums_read(sums, side, PI_VALUE);
  int64_t terms[PI_MAX_TERMS] = {0}, errors[PI_MAX_TERMS] = {0};
  for (unsigned i = 1; i < pi_measuring.width; i++)
    terms[i - 1] = (int64_t)values[i];
  if (!as_error) {
    pi_time_cells(csv, clock, values[0]);
    pi_event_cells(csv, terms, ~sums->lost_terms);
    return;
  }
  const pi_wide *variance = pi_sums_read(sums, side, PI_VARIANCE);
  const pi_wide *slack = pi_sums_read(sums, side, PI_SLACK);
  pi_time_cells(csv, clock, pi_sample_error(variance[0], slack[0]));
  for (unsigned i = 1; i < pi_measuring.width; i++)
    errors[i - 1] = (int64_t)pi_sample_error(variance[i], slack[i]);
  for (unsigned event = 0; event < pi_measuring.plan->event_count; event++)
    event_cell(csv, event, event_error(event, terms, errors), ~sums->lost_terms);
}

void pi_sums_cells(struct pi_csv *csv, const struct pi_clock *clock, const struct pi_sums *sums) {
  for (unsigned group = 0; group < column_groups(); group++) {
    if (sums->figures)
      side_cells(csv, clock, sums, group % PI_SIDES, group >= PI_SIDES);
    else
      for (unsigned i = 0; i < TIME_COLUMNS + pi_measuring.plan->event_count; i++)
        pi_csv_empty(csv);
  }
}

void pi_function_cells(struct pi_csv *csv, const void *subject) {
  const struct pi_function *function = subject;
  pi_csv_text(csv, function->description->name);
  pi_csv_text(csv, function->description->symbol);
  pi_csv_text(csv, function->description->file);
}

void pi_optional_cell(struct pi_csv *csv, uint64_t number) {
  if (number)
    pi_csv_number(csv, number);
  else
    pi_csv_empty(csv);
}
