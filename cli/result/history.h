/* The moments at which a process's figures are known: its start, its kept snapshots and its end. */
#ifndef PAPIINSTR_CLI_RESULT_HISTORY_H
#define PAPIINSTR_CLI_RESULT_HISTORY_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

struct moment {
  int64_t wall_ns;       /* since 1970 */
  const char *directory; /* with the figures up to then; null at the start */
  const char *label;     /* "" for none */
  int64_t number;        /* of a kept snapshot, else 0 */
};

struct history {
  const char *directory, *job, *ended;
  const struct moment *first, *last; /* in the order of time */
  int64_t launch_ns, finish_ns;      /* of all that were read with it and have its job */
};

/* What a process did between two of its moments. */
struct span {
  const struct history *history;
  const struct moment *from, *to;
};

/* An array of struct history, one for each directory. */
GPtrArray *histories_read(const GPtrArray *directories);
/* Until this, all histories last. */
void histories_forget(void);
bool history_has_snapshots(const struct history *history);
const struct moment *history_nearest(const struct history *history, int64_t wall_ns);
/* Seconds since the launch. */
double history_seconds(const struct history *history, const struct moment *moment);

#endif
