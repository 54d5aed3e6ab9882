/* Which kept snapshots stay within the limits. It does no I/O. */
#ifndef PAPIINSTR_RUNTIME_OUTPUT_THINNING_H
#define PAPIINSTR_RUNTIME_OUTPUT_THINNING_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct pi_kept_snapshot {
  uint64_t number, elapsed_ns, bytes;
  uint64_t label;    /* a hash; 0 if it has none */
  bool repeats;      /* an earlier one had its label */
  bool was_repeated; /* and a later one */
};

struct pi_kept_snapshots {
  struct pi_kept_snapshot *list; /* oldest first, with room for one past the limit */
  size_t count;
  uint64_t bytes;
};

/* `label` is "" for none. */
void pi_thinning_add(struct pi_kept_snapshots *kept, struct pi_kept_snapshot added,
                     const char *label);
/* The one to drop next; null if they are within `most` and the limit on bytes. */
struct pi_kept_snapshot *pi_thinning_choose(const struct pi_kept_snapshots *kept, size_t most);
void pi_thinning_drop(struct pi_kept_snapshots *kept, struct pi_kept_snapshot *dropped);

#endif
