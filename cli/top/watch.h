/* Follows running processes from one interval's snapshots to the next. */
#ifndef PAPIINSTR_CLI_TOP_WATCH_H
#define PAPIINSTR_CLI_TOP_WATCH_H

#include "cli/result/result.h"
#include "cli/result/running.h"

struct watch {
  struct search search;
  GHashTable *shown;      /* from a directory to the time of day up to which it has been */
  int64_t first_ready_us; /* when some processes had a new interval and others not yet; or 0 */
  int poll_ms;            /* how often to ask */
  int64_t last_seen_ns;   /* a process that seems gone may have written its files up to then */
  bool has_ended;

  /* The last interval. */
  struct result *sum; /* null before the first */
  GPtrArray *each;    /* of struct result, one for each process, with its sites */
  double until_s;     /* since the start */
  unsigned paused;    /* processes */
};

/* Ends the command unless something runs that keeps snapshots by interval. */
void watch_start(struct watch *watch);
/* Does not wait. True if there is a new interval. */
bool watch_poll(struct watch *watch);
void watch_clear(struct watch *watch);

#endif
