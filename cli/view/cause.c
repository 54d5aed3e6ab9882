#include "cli/view/cause.h"

#include "cli/view/measure.h"

#include <math.h>

/* A call that takes less than this many means has no excess to speak of, and is judged whole. */
#define USUAL_MEANS 1.5
/* A minor fault takes 0.5 to 5 us, so at one in this time they are a large part of it. */
#define NS_PER_FAULT 10000

#define FAULTS(kind) "?(perf::)?(PERF_COUNT_SW_)" kind "?(:*)"

int page_fault_measure(const struct result *result) {
  int all = find_event(result, FAULTS("?(PAGE[-_])FAULTS"));
  return all >= 0 ? all : find_event(result, FAULTS("@(MINOR[-_]FAULTS|PAGE_FAULTS_MIN)"));
}

struct excess {
  const struct cost *call, *all;
  double share; /* of `all` that is taken off */
};

static double excess_of(const struct excess *excess, int measure) {
  return value_as_real(cost_value(excess->call, measure, INCLUSIVE)) -
         excess->share * fmax(value_as_real(cost_value(excess->all, measure, INCLUSIVE)), 0);
}

const char *slow_call_cause(const struct result *result, const struct function *function,
                            const struct slow_call *call) {
  int time = result_measure(result, TIME);
  struct excess excess = {&call->cost, &function->cost, 1 / fmax((double)function->cost.count, 1)};
  if (excess_of(&(struct excess){excess.call, excess.all, USUAL_MEANS * excess.share}, time) < 0)
    excess.share = 0;
  double off_cpu = excess_of(&excess, result_measure(result, OFF_CPU_TIME));
  double on_cpu = excess_of(&excess, time) - off_cpu;
  double preempted = excess_of(&excess, result_measure(result, PREEMPTED_TIME));
  if (isnan(on_cpu))
    return "-";
  if (on_cpu >= off_cpu)
    return excess_of(&excess, page_fault_measure(result)) * NS_PER_FAULT >= fmax(on_cpu, 1)
               ? "faulting"
               : "working";
  if (isnan(preempted))
    return "off the CPU";
  if (preempted > off_cpu - preempted)
    return "preempted";
  int major = find_event(result, FAULTS("@(MAJOR[-_]FAULTS|PAGE_FAULTS_MAJ)"));
  return excess_of(&excess, major) >= 0.5 ? "faulting" : "blocked";
}
