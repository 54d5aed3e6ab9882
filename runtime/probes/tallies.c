#include "runtime/probes/tallies.h"

#include "runtime/measuring.h"
#include "runtime/message.h"

enum {
  MOST_PATHS = 250000 /* for each function and thread */
};

size_t pi_tally_size(const struct pi_site *site) {
  return sizeof(struct pi_tally) +
         (site->walked ? pi_measuring.width * sizeof(struct pi_figure) : 0);
}

static uint64_t key_within_limit(struct pi_table *table, struct pi_arena *arena,
                                 const struct pi_site *site, uint64_t key) {
  if (key >= PI_NODE_KEY)
    return key;
  struct pi_tally *distinct =
      pi_table_get(table, arena, site, PI_DISTINCT_PATHS_KEY, sizeof *distinct);
  if (!distinct || distinct->count++ < MOST_PATHS)
    return key;
  pi_warn("%s took more than %d different paths; the rest are summed in the row \"other\"",
          site->description.name, MOST_PATHS);
  return PI_OTHER_PATHS_KEY;
}

struct pi_tally *pi_get_tally(struct pi_table *table, struct pi_arena *arena,
                              const struct pi_site *site, uint64_t key) {
  struct pi_tally *tally = pi_table_find(table, site, key);
  if (tally || (tally = pi_full_site_tally(table, site, key)))
    return tally;
  key = key_within_limit(table, arena, site, key);
  tally = pi_table_get(table, arena, site, key, pi_tally_size(site));
  if (!tally)
    pi_warn_out_of_memory();
  return tally;
}

void pi_tally_pair(struct pi_table *table, struct pi_arena *arena, const struct pi_site *site,
                   const uint64_t *pair) {
  uint64_t key = pair[0], count = pair[1];
  struct pi_tally *tally = key == PI_NO_PATH ? NULL : pi_get_tally(table, arena, site, key);
  /* Inline, a partial key counts how often a call was reached, which is no path to add to others.
   */
  if (tally && !(tally->entry.key == PI_OTHER_PATHS_KEY && (key & PI_PATH_PARTIAL)))
    tally->count += count;
}
