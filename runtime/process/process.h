/* The process's start, its forks, and the ways in which it ends. */
#ifndef PAPIINSTR_RUNTIME_PROCESS_PROCESS_H
#define PAPIINSTR_RUNTIME_PROCESS_PROCESS_H

#include "runtime/machine.h"
#include "runtime/output/results.h"

#include <stdbool.h>
#include <sys/types.h>

struct pi_process {
  pid_t id; /* 0 until the runtime has started */
  bool forked;
  bool said_where; /* its results are */
  bool finished;   /* its last results are written */
  uint64_t start_time, start_wall_ns;
  char host[65];
  char program[33];
  char command[4096];
};

PI_SHARED struct pi_process pi_process;

/* Needs the lock. */
void pi_process_start_regions(void);

/* identity.c */

void pi_process_identify(void);
/* False in the child of vfork or posix_spawn, which has our memory but is another process. */
bool pi_process_is_ours(void);
/* PROGRAM-DATE-TIME-HOST[-rankN]-PID, in characters that are safe in a file name. */
void pi_process_label(char *label, size_t size);

/* notices.c */

uintptr_t pi_notice(uint64_t notice, uintptr_t argument);

/* interval.c */

/* Starts the thread that serves PAPIINSTR_INTERVAL, if it is set. Signals must be blocked. */
void pi_interval_start(void);

#endif
