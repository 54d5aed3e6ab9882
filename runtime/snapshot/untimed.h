/* Calls that inline counters counted and no probe timed. Their function is counted-only: it has no
 * figures and no call paths, as if it had never been timed. */
#ifndef PAPIINSTR_RUNTIME_SNAPSHOT_UNTIMED_H
#define PAPIINSTR_RUNTIME_SNAPSHOT_UNTIMED_H

#include "runtime/snapshot/rows.h"

struct pi_untimed {
  struct pi_table counts; /* of pi_site_row: what the counters of each site's calls say */
  struct pi_table sites, functions;
};

#define PI_NOTHING_UNTIMED                                                                         \
  { PI_EMPTY_TABLE, PI_EMPTY_TABLE, PI_EMPTY_TABLE }

/* Takes the calls from one copy of a unit's counters. `thread` may be null. */
void pi_untimed_count(struct pi_untimed *untimed, struct pi_snapshot *snapshot,
                      const struct pi_unit_record *unit, const struct pi_thread *thread,
                      const uint64_t *counters);
/* Once all threads are copied: decides which functions are counted-only, and adds the counters'
 * calls to the sites' rows. */
void pi_untimed_decide(struct pi_untimed *untimed, struct pi_snapshot *snapshot);

/* Whether the site's row has its calls already. */
bool pi_has_counted_calls(const struct pi_untimed *untimed, const struct pi_site *site);
bool pi_is_counted_only(const struct pi_untimed *untimed, const struct pi_function *function);

#endif
