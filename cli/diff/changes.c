#include "cli/diff/changes.h"

#include "cli/view/measure.h"

#include <math.h>

const struct function *change_function(const struct change *change) {
  return change->functions[change->functions[NEW] ? NEW : OLD];
}

double change_growth(const struct change *change) {
  return change->values[NEW] - change->values[OLD];
}

void change_add(struct change *change, const struct comparison *comparison, enum side side,
                const struct cost *cost) {
  int measure = comparison->measures[side];
  change->present[side] = true;
  change->counts[side] += value_as_real(cost->count);
  change->values[side] += value_as_real(measure_value(cost, measure, comparison->scope));
  change->squared_error += pow(cost_error(cost, measure, comparison->scope), 2);
}

static int largest_first(gconstpointer first, gconstpointer second) {
  const struct change *a = first, *b = second;
  double a_size = fmax(fabs(change_growth(a)), 0);
  double b_size = fmax(fabs(change_growth(b)), 0);
  if (a_size == b_size) {
    a_size = fmax(fabs(a->counts[NEW] - a->counts[OLD]), 0);
    b_size = fmax(fabs(b->counts[NEW] - b->counts[OLD]), 0);
  }
  return (a_size < b_size) - (a_size > b_size);
}

void changes_sort(GArray *changes) {
  g_array_sort(changes, largest_first);
}
