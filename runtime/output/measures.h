/* From what the probes read to the MEASURES of the result files. */
#ifndef PAPIINSTR_RUNTIME_OUTPUT_MEASURES_H
#define PAPIINSTR_RUNTIME_OUTPUT_MEASURES_H

#include "common/results/writer.h"
#include "runtime/snapshot/sums.h"

enum {
  PI_MOST_MEASURES = PI_TIME_MEASURES + PI_MAX_EVENTS
};

/* A writer of this run's measures, with room for those of one row. */
struct pi_output {
  struct pi_writer writer;
  const struct pi_clock *clock;
  unsigned first; /* of those below that are written: a simulation has no times */
  const char *names[PI_MOST_MEASURES];
  struct figure figures[PI_MOST_MEASURES];
  struct margin margins[PI_MOST_MEASURES][SCOPE_COUNT];
};

void pi_output_start(struct pi_output *output, const struct pi_clock *clock);

/* Each result is valid until the next. `counting` has a bit for each term that counted. */
struct cost pi_cost_of_sums(struct pi_output *output, const struct pi_sums *sums);
struct cost pi_cost_of_call(struct pi_output *output, const uint64_t *elapsed, uint32_t counting);
struct cost pi_cost_of_terms(struct pi_output *output, const int64_t *terms);

/* `time` is a pi_time(). */
int64_t pi_time_of_day_ns(const struct pi_clock *clock, uint64_t time);

bool pi_is_simulated(void);
struct pi_subject pi_subject_of(const struct pi_function *function);

#endif
