/* Everything counted so far, summed into the rows of the result files. */
#ifndef PAPIINSTR_RUNTIME_SNAPSHOT_ROWS_H
#define PAPIINSTR_RUNTIME_SNAPSHOT_ROWS_H

#include "runtime/record/inline_counters.h"
#include "runtime/snapshot/copy.h"

/* Owner: the function. */
struct pi_function_row {
  struct pi_entry entry;
  struct pi_sums sums;
  struct pi_durations durations;
  struct pi_slowest_lists slowest;
  size_t site_rows;
};

/* Calls of a function that was open already. Owner: the function; key: the caller. */
struct pi_recursion_row {
  struct pi_entry entry;
  uint64_t calls;
};

/* Owner: the site; key: the thread's index, or one of those below. */
struct pi_site_row {
  struct pi_entry entry;
  struct pi_sums sums;
  struct pi_durations durations;
  const char *thread_name;
};

#define PI_OTHER_THREADS (UINT64_MAX - 1)
#define PI_UNKNOWN_THREAD UINT64_MAX

/* Owner: the row of the call path without its last call; key: the function. */
struct pi_callpath_row {
  struct pi_entry entry;
  struct pi_sums sums;
  uint64_t recursive_calls;
  size_t id; /* from 1; the root, which is no row, has 0 */
};

/* A function's simulated events on one source line. */
struct pi_line_row {
  struct pi_entry entry;
  const char *function, *symbol, *file, *source_file;
  uint32_t line;
  int64_t terms[PI_MAX_TERMS];
};

struct pi_snapshot {
  struct pi_arena arena, scratch; /* both have an `exhausted` handler */
  struct pi_clock clock;
  struct pi_thread_copy *threads;
  struct pi_table functions, sites, callpaths, pieces, lines, values, recursions;
  struct pi_table balances; /* see balances.h; all zeros until they are found */
  struct pi_callpath_row root;
  struct pi_inline_sums inline_sums;
  uint64_t calls;
  uint64_t unmeasured_calls; /* that came too early, or interrupted a probe */
  uint64_t switched_off_calls;
  uint64_t probes_ns, most_probes_ns; /* on all threads, and on one */
  const char *probes_cure;
  int unseen_percent; /* of the time on the CPU, in code that the model cannot see; -1 if unknown */
  bool others_running;
  bool caught_in_probe; /* a thread's last call may be missing */
};

/* These find the row or add it. `thread` may be null. */
struct pi_function_row *pi_function_row(struct pi_snapshot *snapshot, const struct pi_site *site);
struct pi_site_row *pi_site_row(struct pi_table *rows, struct pi_arena *arena,
                                const struct pi_site *site, const struct pi_thread *thread);
struct pi_callpath_row *pi_callpath_row(struct pi_snapshot *snapshot,
                                        struct pi_callpath_row *caller,
                                        const struct pi_function *function);

/* Calls with no figures go under [unmeasured]. */
void pi_add_unmeasured_callpath(struct pi_snapshot *snapshot, const struct pi_function *function,
                                uint64_t calls);
/* The row under which a call path stands whose owner has no site. */
struct pi_callpath_row *pi_heading_row(struct pi_snapshot *snapshot, const struct pi_thread *thread,
                                       const struct pi_callpath *owner);

/* Once all sites, call paths and pieces are in: makes the functions' rows and inclusive figures. */
void pi_finish_rows(struct pi_snapshot *snapshot);

#endif
