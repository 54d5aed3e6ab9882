#include "runtime/record/pieces.h"

#include "runtime/record/measuring.h"
#include "runtime/base/message.h"

enum {
  MOST_PATHS = 250000 /* for each function and thread */
};

static size_t piece_size(const struct pi_site *site) {
  return sizeof(struct pi_piece) +
         (site->timed_pieces ? pi_measure_count() * sizeof(struct pi_figure) : 0);
}

static uint64_t key_within_limit(struct pi_table *table, struct pi_arena *arena,
                                 const struct pi_site *site, uint64_t key) {
  if (key >= PI_NODE_KEY)
    return key;
  struct pi_piece *distinct =
      pi_table_get(table, arena, site, PI_DISTINCT_PATHS_KEY, sizeof *distinct);
  if (!distinct || distinct->count++ < MOST_PATHS)
    return key;
  pi_warn("%s took more than %d different paths; the rest are summed in the row \"other\"",
          site->description.name, MOST_PATHS);
  return PI_OTHER_PATHS_KEY;
}

struct pi_piece *pi_get_piece(struct pi_table *table, struct pi_arena *arena,
                              const struct pi_site *site, uint64_t key) {
  struct pi_piece *piece = pi_table_find(table, site, key);
  if (piece || (piece = pi_full_site_piece(table, site, key)))
    return piece;
  key = key_within_limit(table, arena, site, key);
  piece = pi_table_get(table, arena, site, key, piece_size(site));
  if (!piece)
    pi_warn_out_of_memory();
  return piece;
}
