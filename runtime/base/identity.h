/* Which process this is, and how far it has come. */
#ifndef PAPIINSTR_RUNTIME_BASE_IDENTITY_H
#define PAPIINSTR_RUNTIME_BASE_IDENTITY_H

#include "runtime/base/machine.h"

#include <stdbool.h>
#include <sys/types.h>

struct pi_process {
  pid_t id;             /* 0 until the runtime has started */
  bool expects_results; /* it has sites; a program with none is left alone */
  bool forked;
  bool paused;           /* see record/pause.h */
  bool said_where;       /* its results are */
  bool finished;         /* its last results are written */
  unsigned handing_over; /* threads that are in exec, which would cut off a file being written */
  uint64_t start_time, start_wall_ns;
  char job[17];
  char host[65];
  char program[33];
  char command[4096];
};

PI_SHARED struct pi_process pi_process;

PI_INLINE bool pi_is_paused(void) {
  return __atomic_load_n(&pi_process.paused, __ATOMIC_RELAXED);
}

void pi_process_identify(void);
/* False in the child of vfork or posix_spawn, which has our memory but is another process. Also
 * false on a foreign thread. */
bool pi_process_is_ours(void);
/* PROGRAM-DATE-TIME-HOST[-rankN]-PID, in characters that are safe in a file name. */
void pi_process_label(char *label, size_t size);

#endif
