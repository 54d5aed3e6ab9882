/* Tables of pieces (paths and nodes), and their limit. */
#ifndef PAPIINSTR_RUNTIME_RECORD_PIECES_H
#define PAPIINSTR_RUNTIME_RECORD_PIECES_H

#include "runtime/record/figures.h"

/* The piece for `key`, made if need be; past the limit, the site's PI_OTHER_PATHS_KEY. Null if
 * memory ran out. */
struct pi_piece *pi_get_piece(struct pi_table *table, struct pi_arena *arena,
                              const struct pi_site *site, uint64_t key);

/* For a key that is not in the table: what pi_get_piece would give, if that needs no memory. */
PI_INLINE struct pi_piece *pi_full_site_piece(const struct pi_table *table,
                                              const struct pi_site *site, uint64_t key) {
  return key < PI_NODE_KEY ? pi_table_find(table, site, PI_OTHER_PATHS_KEY) : NULL;
}

#endif
