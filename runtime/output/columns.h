/* The columns that several result files share. */
#ifndef PAPIINSTR_RUNTIME_OUTPUT_COLUMNS_H
#define PAPIINSTR_RUNTIME_OUTPUT_COLUMNS_H

#include "runtime/output/csv.h"
#include "runtime/snapshot/sums.h"

/* time_ns, real_cycles and the events, each after `prefix`. */
void pi_measure_names(struct pi_csv *csv, const char *prefix);
void pi_time_cells(struct pi_csv *csv, const struct pi_clock *clock, pi_wide time);
/* One cell for each event. `counting` has a bit for each term that counted. */
void pi_event_cells(struct pi_csv *csv, const int64_t *terms, uint32_t counting);

/* All of MEASURES; no columns if the run measured nothing. */
void pi_sums_names(struct pi_csv *csv);
void pi_sums_cells(struct pi_csv *csv, const struct pi_clock *clock, const struct pi_sums *sums);

/* function, symbol and file, of a struct pi_function. */
void pi_function_cells(struct pi_csv *csv, const void *subject);
/* Empty for 0, which stands for none. */
void pi_optional_cell(struct pi_csv *csv, uint64_t number);

#endif
