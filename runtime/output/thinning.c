#include "runtime/output/thinning.h"

#include "runtime/base/table.h"

#include <string.h>

enum {
  BYTES_FOR_EACH = 2 << 20, /* of the snapshots that may be kept */
  FEWEST_BYTES = 256 << 20,
  NEWEST_KEPT = 2, /* so that the last interval can always be seen */
};

static uint64_t hash_label(const char *label) {
  uint64_t hash = 0;
  for (; *label; label++)
    hash = pi_scramble(hash + (unsigned char)*label) | UINT64_C(1) << 63;
  return hash;
}

void pi_thinning_add(struct pi_kept_snapshots *kept, struct pi_kept_snapshot added,
                     const char *label) {
  added.label = hash_label(label);
  for (size_t i = kept->count; added.label && !added.repeats && i-- > 0;)
    if (kept->list[i].label == added.label)
      added.repeats = kept->list[i].was_repeated = true;
  kept->list[kept->count++] = added;
  kept->bytes += added.bytes;
}

/* A label that is given again and again, as to each time step, names its first and its last. */
static int standing(const struct pi_kept_snapshot *snapshot) {
  return !snapshot->label ? 0 : snapshot->repeats && snapshot->was_repeated ? 1 : 2;
}

/* The gap that dropping it would leave, as a part of its distance from the nearer end of the run.
 * Keeping these even leaves fine steps through the warm-up and in the recent past. */
static pi_wide loss(const struct pi_kept_snapshots *kept, size_t index) {
  const struct pi_kept_snapshot *snapshot = &kept->list[index];
  uint64_t gap = snapshot[1].elapsed_ns - (index ? snapshot[-1].elapsed_ns : 0);
  uint64_t age = kept->list[kept->count - 1].elapsed_ns - snapshot->elapsed_ns;
  uint64_t distance = age < snapshot->elapsed_ns ? age : snapshot->elapsed_ns;
  return ((pi_wide)gap << 32) / ((pi_wide)distance + 1);
}

struct pi_kept_snapshot *pi_thinning_choose(const struct pi_kept_snapshots *kept, size_t most) {
  bool fits = kept->bytes <= FEWEST_BYTES || kept->bytes <= most * BYTES_FOR_EACH;
  if (kept->count <= most && fits)
    return NULL;
  struct pi_kept_snapshot *chosen = NULL;
  pi_wide least = 0;
  for (size_t i = 0; i + NEWEST_KEPT < kept->count; i++) {
    pi_wide cost = ((pi_wide)standing(&kept->list[i]) << 100) + loss(kept, i);
    if (!chosen || cost < least) {
      chosen = &kept->list[i];
      least = cost;
    }
  }
  return chosen;
}

void pi_thinning_drop(struct pi_kept_snapshots *kept, struct pi_kept_snapshot *dropped) {
  kept->bytes -= dropped->bytes;
  kept->count--;
  memmove(dropped, dropped + 1, (size_t)(kept->list + kept->count - dropped) * sizeof *dropped);
}
