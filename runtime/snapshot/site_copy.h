/* What a thread has for each site besides its call paths, at one moment: durations, items, slowest
 * calls and values. The arenas have an `exhausted` handler. */
#ifndef PAPIINSTR_RUNTIME_SNAPSHOT_SITE_COPY_H
#define PAPIINSTR_RUNTIME_SNAPSHOT_SITE_COPY_H

#include "runtime/record/slowest.h"
#include "runtime/record/values.h"
#include "runtime/snapshot/sums.h"

/* A span of time between snapshots thus has slow calls of its own. */
struct pi_slowest_lists {
  struct pi_slowest ever, since_snapshot;
};

/* Owner: the site. */
struct pi_site_copy {
  struct pi_entry entry;
  struct pi_durations durations;
  uint64_t items;
  struct pi_slowest_lists slowest;
};

/* Owner: the site, or in a snapshot its function; key: the value. */
struct pi_value_row {
  struct pi_entry entry;
  const struct pi_site *site; /* one that can name the value */
  struct pi_sums sums;
  struct pi_durations durations;
};

struct pi_site_copies {
  struct pi_table sites, values;
};

#define PI_NO_SITE_COPIES                                                                          \
  { PI_EMPTY_TABLE, PI_EMPTY_TABLE }

void pi_copy_site(struct pi_site_copies *copies, struct pi_arena *arena,
                  const struct pi_thread_site *from);
void pi_copy_value(struct pi_site_copies *copies, struct pi_arena *arena,
                   const struct pi_value *from, uint32_t lost_terms);

/* These two take an open call as if it ended now. The second gives the sums for its figures. */
void pi_copy_open_call(struct pi_site_copies *copies, struct pi_arena *arena,
                       const struct pi_frame *frame, const uint64_t *elapsed);
struct pi_sums *pi_copy_open_value(struct pi_site_copies *copies, struct pi_arena *arena,
                                   const struct pi_frame *frame, uint64_t now);

#endif
