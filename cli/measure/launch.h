/* One run of a program, counted from its exec to its end, threads and children included. */
#ifndef PAPIINSTR_CLI_MEASURE_LAUNCH_H
#define PAPIINSTR_CLI_MEASURE_LAUNCH_H

#include "common/events/plan.h"

#include <sys/types.h>
#include <time.h>

struct launch {
  pid_t pid;
  int wait_status;
  time_t start, finish;
  int64_t real_ns, real_ticks, proc_us;
  uint32_t counted;    /* a bit for each term that has a figure */
  bool off_the_pmu;    /* some opened, but did not run all the time */
  const char *failure; /* why the others have none */
  int64_t terms[PI_MAX_TERMS];
};

/* If the program cannot be started, says so and exits with 127 or 126, as a shell does. */
struct launch launch_program(char **command, char **environment, const struct pi_event_plan *plan);

/* Returns the program's exit status, or dies of the signal that killed it. */
int end_like(int wait_status);

#endif
