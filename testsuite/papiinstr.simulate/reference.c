/* The model at its plainest: reference LINE L1 WAYS L2 WAYS L3 WAYS TLB WAYS SEED, with sizes in
 * entries. Prints each event and its count. */
#include "accesses.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum {
  TLB = 3,
  PAGE = 4096,
  MOST_ENTRIES = 4096,
};

struct cache {
  uint64_t entries, ways, clock;
  struct way {
    uint64_t block, used;
  } all[MOST_ENTRIES];
};

static struct level {
  struct cache real, without_sets;
  long first, capacity, conflict;
} levels[TLB + 1];

static bool seen[2 * AREA];

static bool hits(struct cache *cache, uint64_t block) {
  struct way *set = cache->all + block % (cache->entries / cache->ways) * cache->ways,
             *chosen = set;
  bool found = false;
  for (struct way *way = set; way < set + cache->ways && !found; way++) {
    found = way->used && way->block == block;
    if (found || way->used < chosen->used)
      chosen = way;
  }
  *chosen = (struct way){block, ++cache->clock};
  return found;
}

static bool level_hits(struct level *level, uint64_t block, bool is_first) {
  bool would_hit = hits(&level->without_sets, block), hit = hits(&level->real, block);
  *(is_first ? &level->first : would_hit ? &level->conflict : &level->capacity) += !hit;
  return hit;
}

static void use(uint64_t line, uint64_t line_size) {
  level_hits(&levels[TLB], line * line_size / PAGE, true);
  for (int i = 0; i < TLB && !level_hits(&levels[i], line, !seen[line]); i++) {
  }
  seen[line] = true;
}

int main(int argc, char **argv) {
  uint64_t line_size = strtoul(argv[1], NULL, 10);
  for (int i = 0; i <= TLB; i++) {
    uint64_t entries = strtoul(argv[2 + 2 * i], NULL, 10);
    levels[i].real.entries = levels[i].without_sets.entries = levels[i].without_sets.ways = entries;
    levels[i].real.ways = strtoul(argv[3 + 2 * i], NULL, 10);
  }
  struct access access = {strtoul(argv[argc - 1], NULL, 10), 0, 0};
  for (int i = 0; i < ACCESSES; i++) {
    access = next_access(access);
    for (uint64_t line = access.offset / line_size;
         line <= (access.offset + access.size - 1) / line_size; line++)
      use(line, line_size);
  }
  for (int i = 0; i < TLB; i++) {
    const struct level *level = &levels[i];
    printf("L%d_DCM %ld\nL%d_DCM:first %ld\nL%d_DCM:capacity %ld\nL%d_DCM:conflict %ld\n", i + 1,
           level->first + level->capacity + level->conflict, i + 1, level->first, i + 1,
           level->capacity, i + 1, level->conflict);
  }
  printf("TLB_DM %ld\n", levels[TLB].first);
}
