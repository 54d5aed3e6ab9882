#include "cli/diff/changes.h"

#include "cli/base/order.h"
#include "cli/view/measure.h"

#include <math.h>

const struct function *change_function(const struct change *change) {
  return change->functions[change->functions[NEW] ? NEW : OLD];
}

bool change_is_selected(const struct change *change, const struct selection *selection) {
  for (enum side side = OLD; side < SIDE_COUNT; side++)
    if (change->functions[side] && selection_picks(selection, change->functions[side]))
      return true;
  return false;
}

bool change_is_counted_only(const struct change *change) {
  for (enum side side = OLD; side < SIDE_COUNT; side++)
    if (change->present[side] && !function_counted_only(change->functions[side]))
      return false;
  return true;
}

double change_growth(const struct change *change) {
  return change->values[NEW] - change->values[OLD];
}

double change_excess(const struct change *change) {
  return change_growth(change) * fmax(change->units, 1);
}

double change_error(const struct change *change) {
  return change->bias + sqrt(change->squared_chance);
}

void change_add(struct change *change, const struct comparison *comparison, enum side side,
                const struct cost *cost) {
  int measure = comparison->measures[side];
  change->present[side] = true;
  change->counts[side] += value_as_real(cost->count);
  change->values[side] += value_as_real(measure_value(cost, measure, comparison->scope));
  double bias = cost_bias(cost, measure, comparison->scope);
  change->bias += bias;
  change->squared_chance += pow(cost_error(cost, measure, comparison->scope) - bias, 2);
}

/* A figure that only one side has counts as a change of its whole size. */
static double size_of(const struct change *change) {
  return fabs(fmax(change->values[NEW], 0) - fmax(change->values[OLD], 0)) * fmax(change->units, 1);
}

static int largest_first(gconstpointer first, gconstpointer second) {
  const struct change *a = first, *b = second;
  double a_size = size_of(a);
  double b_size = size_of(b);
  if (a_size == b_size) {
    a_size = fmax(fabs(a->counts[NEW] - a->counts[OLD]), 0);
    b_size = fmax(fabs(b->counts[NEW] - b->counts[OLD]), 0);
  }
  return DESCENDING(a_size, b_size);
}

void changes_sort(GArray *changes) {
  g_array_sort(changes, largest_first);
}
