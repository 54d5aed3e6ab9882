/* The lists in which glibc's allocator keeps free blocks, as far as one thread has seen them come
 * and go. A block that went unseen stays listed, which costs a needless touch and no more. */
#ifndef PAPIINSTR_RUNTIME_SIMULATION_BINS_H
#define PAPIINSTR_RUNTIME_SIMULATION_BINS_H

#include "runtime/simulation/toucher.h"

enum {
  PI_HEADER = 8,     /* before a block: its size, which includes this word, and flags */
  PI_LINKS = 16,     /* at the start of a free one */
  PI_SIZE_STEP = 16, /* of sizes and addresses */
  PI_SMALLEST_BLOCK = 32,
  PI_SMALLEST_LARGE = 1024,
  PI_UNSORTED = 0,
  PI_BINS = 2 * PI_SMALLEST_LARGE / PI_SIZE_STEP,
  PI_BLOCK_CELLS = 1 << 18,
};

/* All zeros is empty. Blocks are numbered by their cells, from 1. */
struct pi_bins {
  uint32_t newest[PI_BINS], oldest[PI_BINS];
  uint32_t ending_at[1 + PI_BLOCK_CELLS];
  /* By address. A block pushes out one that has the same cell. */
  struct pi_free_block {
    uintptr_t start; /* 0 if the cell is empty */
    uint64_t size;
    uint32_t newer, older, bin;
  } blocks[1 + PI_BLOCK_CELLS];
};

PI_INLINE uint32_t pi_bin_for(uint64_t size) {
  return size < PI_SMALLEST_LARGE
             ? (uint32_t)(size / PI_SIZE_STEP)
             : PI_SMALLEST_LARGE / PI_SIZE_STEP + 63 - (uint32_t)__builtin_clzll(size);
}

/* These give null if there is none. */
struct pi_free_block *pi_free_block_at(struct pi_bins *bins, uintptr_t start);
struct pi_free_block *pi_free_block_before(struct pi_bins *bins, uintptr_t end);
struct pi_free_block *pi_oldest_in_bin(struct pi_bins *bins, uint32_t bin);

/* Both touch the block's header and links, and the links of its neighbours in the list. */
void pi_bins_add(struct pi_toucher to, struct pi_bins *bins, uint32_t bin, uintptr_t start,
                 uint64_t size);
/* Returns its size. */
uint64_t pi_bins_remove(struct pi_toucher to, struct pi_bins *bins, struct pi_free_block *block);

#endif
