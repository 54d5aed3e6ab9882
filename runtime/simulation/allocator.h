/* What glibc's malloc and free touch, which are prebuilt code. In a program that allocates much,
 * they have a third of the misses.
 *
 * A block's address and size are the real ones. Where a free block waits is worked out here, by the
 * rules of glibc 2.36: a few of each size in the thread's cache, other small ones in fast bins
 * until a large request sweeps those, and the rest in bins, joined to their free neighbours. With
 * another allocator, nothing is touched. */
#ifndef PAPIINSTR_RUNTIME_SIMULATION_ALLOCATOR_H
#define PAPIINSTR_RUNTIME_SIMULATION_ALLOCATOR_H

#include "runtime/simulation/bins.h"

enum {
  PI_LARGEST_CACHED = 1040,
  PI_LARGEST_FAST = 128,
  PI_FAST_BIN_ROOM = 1 << 16, /* blocks past that go as large ones do */
};

/* What can be read of a block before it is freed. */
struct pi_block {
  uintptr_t start;
  uint64_t header;    /* 0 if nothing is known of it */
  uint64_t next_size; /* that of the block after it, or 0 */
};

/* All zeros is a thread that has freed nothing. */
struct pi_allocator {
  unsigned char cached[PI_LARGEST_CACHED / PI_SIZE_STEP + 1];
  uint32_t fast_counts[PI_LARGEST_FAST / PI_SIZE_STEP + 1];
  struct pi_block moving; /* between the two reports of a call that may move it */
  struct pi_bins bins;
  struct pi_block fast_bins[PI_LARGEST_FAST / PI_SIZE_STEP + 1][PI_FAST_BIN_ROOM];
};

/* Before the call. The block may be null. */
void pi_allocator_free(struct pi_toucher to, const char *block);
void pi_allocator_may_move(struct pi_toucher to, const char *block);

/* After it. False if the block is fresh from the kernel, or nothing is known of it. */
bool pi_allocator_allocated(struct pi_toucher to, const char *block, uint64_t wanted);
/* At most `kept` bytes were copied, if it has moved. */
void pi_allocator_resized(struct pi_toucher to, const char *block, uint64_t wanted, uint64_t kept,
                          bool by_realloc);

#endif
