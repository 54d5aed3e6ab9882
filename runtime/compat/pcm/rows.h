/* The lines of a PCM report: which events they need, and how each is printed. */
#ifndef PAPIINSTR_RUNTIME_COMPAT_PCM_ROWS_H
#define PAPIINSTR_RUNTIME_COMPAT_PCM_ROWS_H

#include "common/events/plan.h"

#include <stdio.h>

enum {
  PI_PCM_MAX_ROWS = 64
};

/* A count is the value of `event`. A ratio is factor * (event - less) / (over + more). */
struct pi_pcm_row {
  char label[PI_EVENT_NAME_SIZE];
  int event, less, over, more; /* indices into the plan, or -1 */
  int factor;
};

struct pi_pcm_rows {
  struct pi_event_plan plan;
  bool are_defaults;
  unsigned count;
  struct pi_pcm_row rows[PI_PCM_MAX_ROWS];
};

/* From the file `config` if there is one, else from `events`, else the defaults. */
void pi_pcm_choose_rows(struct pi_pcm_rows *rows, const char *config, const char *events);
void pi_pcm_print_rows(const struct pi_pcm_rows *rows, const int64_t *terms, FILE *out);

#endif
