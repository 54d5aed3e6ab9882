/* A copy of everything counted so far, summed into rows. Taking one changes no thread's figures:
 * calls that are open are closed in the copy only, so the program can go on. */
#ifndef PAPIINSTR_RUNTIME_OUTPUT_SNAPSHOT_H
#define PAPIINSTR_RUNTIME_OUTPUT_SNAPSHOT_H

#include "runtime/output/sums.h"
#include "runtime/probes/inline_counters.h"

/* Owner: the function. */
struct pi_function_row {
  struct pi_entry entry;
  struct pi_sums sums;
  struct pi_durations durations;
};

/* Owner: the site; key: the thread's index, or one of those below. */
struct pi_site_row {
  struct pi_entry entry;
  struct pi_sums sums;
  const char *thread_name;
};

#define PI_OTHER_THREADS (UINT64_MAX - 1)
#define PI_UNKNOWN_THREAD UINT64_MAX

/* Owner: the row of the chain without its last call; key: the function. */
struct pi_chain_row {
  struct pi_entry entry;
  struct pi_sums sums;
  size_t id; /* from 1; the root, which is no row, has 0 */
};

/* Owner and key as in pi_tally. */
struct pi_tally_row {
  struct pi_entry entry;
  struct pi_sums sums;
};

struct pi_snapshot {
  struct pi_arena arena, scratch; /* both have an `exhausted` handler */
  struct pi_clock clock;
  struct pi_table functions, sites, chains, tallies;
  struct pi_chain_row root;
  struct pi_inline_sums inline_sums;
  uint64_t calls, bare_calls;
  bool others_running;
};

/* Needs the lock. With `ending`, open calls go into the traces, and these are published. */
void pi_snapshot_take(struct pi_snapshot *snapshot, bool ending);
/* Lets go of the thread that a snapshot is holding, as after its memory ran out. */
void pi_snapshot_let_go(void);

/* For snapshot_calls.c, which does the part on call paths. */
void pi_snapshot_calls(struct pi_snapshot *snapshot, struct pi_thread *thread, bool ending);
void pi_snapshot_add_site(struct pi_snapshot *snapshot, const struct pi_site *site,
                          const struct pi_thread *thread, const struct pi_sums *sums);
struct pi_function_row *pi_snapshot_function(struct pi_snapshot *snapshot,
                                             const struct pi_function *function);
struct pi_chain_row *pi_snapshot_chain(struct pi_snapshot *snapshot, struct pi_chain_row *caller,
                                       const struct pi_function *function);
struct pi_sums *pi_snapshot_tally(struct pi_snapshot *snapshot, const struct pi_site *site,
                                  uint64_t key);

#endif
