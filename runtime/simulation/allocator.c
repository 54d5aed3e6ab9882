#include "runtime/simulation/allocator.h"

enum {
  MOST_CACHED = 7,
  MOST_SORTED = 10000, /* in one request */
  SWEEPING_FREE = 64 << 10,
  PAGE = 4096,
  LARGEST_PAGE = 64 << 10,
  IS_MAPPED = 2, /* among the flags in a header */
  FLAGS = 7,
};

/* The blocks that the program gets show whose they are. */
enum maker {
  UNKNOWN,
  GLIBC,
  FOREIGN
};
static enum maker maker;

static uint64_t size_in(uint64_t header) {
  return header & ~(uint64_t)FLAGS;
}

/* Another allocator's block may have anything around it. So nothing is read on another page than
 * its first, or through a pointer with a memory tag. */
static struct pi_block read_block(const char *block) {
  struct pi_block found = {(uintptr_t)block, 0, 0};
  uint64_t offset = found.start % PAGE;
  if (!offset || offset % PI_SIZE_STEP || found.start < PAGE || found.start >> 56)
    return found;
  found.header = ((const uint64_t *)block)[-1];
  uint64_t size = size_in(found.header);
  if (size < PI_SMALLEST_BLOCK || size % PI_SIZE_STEP)
    found.header = 0;
  else if (size <= PAGE - offset && !(found.header & IS_MAPPED))
    found.next_size = size_in(((const uint64_t *)(block + size))[-1]);
  return found;
}

static struct pi_block old_block(const char *block) {
  return __atomic_load_n(&maker, __ATOMIC_RELAXED) == GLIBC
             ? read_block(block)
             : (struct pi_block){(uintptr_t)block, 0, 0};
}

static struct pi_block new_block(const char *block, uint64_t wanted) {
  enum maker known = __atomic_load_n(&maker, __ATOMIC_RELAXED);
  if (known == FOREIGN || !wanted || (uintptr_t)block % PAGE == 0)
    return (struct pi_block){(uintptr_t)block, 0, 0};
  struct pi_block made = read_block(block);
  uint64_t spare = size_in(made.header) - PI_HEADER - wanted;
  uint64_t most_spare = (made.header & IS_MAPPED ? LARGEST_PAGE : 0) + 2 * PI_SMALLEST_BLOCK;
  bool fits = made.header && spare < most_spare;
  if (!fits || known == UNKNOWN)
    __atomic_store_n(&maker, fits ? GLIBC : FOREIGN, __ATOMIC_RELAXED);
  made.header = fits ? made.header : 0;
  return made;
}

static void touch_header(struct pi_toucher to, uintptr_t start) {
  pi_touch(to, start - PI_HEADER, PI_HEADER);
}

static void touch_head(struct pi_toucher to, uintptr_t start) {
  pi_touch(to, start - PI_HEADER, PI_HEADER + PI_LINKS);
}

/* Whether the next block is free shows in the header after that. Returns the joined size. */
static uint64_t join(struct pi_toucher to, struct pi_block block) {
  struct pi_bins *bins = &to.model->allocator->bins;
  uintptr_t start = block.start, end = start + size_in(block.header);
  touch_head(to, start);
  touch_header(to, end);
  struct pi_free_block *neighbour = pi_free_block_before(bins, start);
  if (neighbour)
    start -= pi_bins_remove(to, bins, neighbour);
  if ((neighbour = pi_free_block_at(bins, end)))
    end += pi_bins_remove(to, bins, neighbour);
  else
    touch_header(to, end + block.next_size);
  pi_bins_add(to, bins, PI_UNSORTED, start, end - start);
  return end - start;
}

static void sweep_fast_bins(struct pi_toucher to) {
  struct pi_allocator *state = to.model->allocator;
  for (unsigned bin = 0; bin <= PI_LARGEST_FAST / PI_SIZE_STEP; bin++)
    while (state->fast_counts[bin])
      join(to, state->fast_bins[bin][--state->fast_counts[bin]]);
}

static void release(struct pi_toucher to, struct pi_block block) {
  struct pi_allocator *state = to.model->allocator;
  uint64_t size = size_in(block.header), bin = size / PI_SIZE_STEP;
  if (!block.header)
    return;
  touch_head(to, block.start);
  if (block.header & IS_MAPPED)
    return;
  if (size <= PI_LARGEST_CACHED && state->cached[bin] < MOST_CACHED) {
    state->cached[bin]++;
  } else if (size <= PI_LARGEST_FAST && state->fast_counts[bin] < PI_FAST_BIN_ROOM) {
    touch_header(to, block.start + size);
    state->fast_bins[bin][state->fast_counts[bin]++] = block;
  } else if (join(to, block) >= SWEEPING_FREE) {
    sweep_fast_bins(to);
  }
}

/* A request moves the unsorted blocks to their bins, until it meets one of just its size. */
static void sort_blocks(struct pi_toucher to, uintptr_t taken, uint64_t wanted) {
  struct pi_bins *bins = &to.model->allocator->bins;
  struct pi_free_block *block;
  for (int sorted = 0; sorted < MOST_SORTED && (block = pi_oldest_in_bin(bins, PI_UNSORTED));
       sorted++) {
    uintptr_t start = block->start;
    if (start == taken && (block->size == wanted || !block->newer))
      return;
    uint64_t size = pi_bins_remove(to, bins, block);
    pi_bins_add(to, bins, pi_bin_for(size), start, size);
  }
}

/* The free block at `start` loses its first `size` bytes. With none there, the heap grows. */
static void cut(struct pi_toucher to, uintptr_t start, uint64_t size) {
  struct pi_bins *bins = &to.model->allocator->bins;
  struct pi_free_block *block = pi_free_block_at(bins, start);
  uint64_t whole = block ? pi_bins_remove(to, bins, block) : 0;
  if (whole >= size + PI_SMALLEST_BLOCK)
    pi_bins_add(to, bins, PI_UNSORTED, start + size, whole - size);
  touch_header(to, start);
  touch_header(to, start + size);
}

/* A bin of just the right size gives one block, and fills the thread's cache with others. */
static void take_from_bins(struct pi_toucher to, uintptr_t start, uint64_t size) {
  struct pi_allocator *state = to.model->allocator;
  uint32_t bin = pi_bin_for(size);
  if (size <= PI_LARGEST_FAST && state->fast_counts[bin]) {
    uint32_t *count = &state->fast_counts[bin];
    touch_head(to, start);
    for (--*count; *count && state->cached[bin] < MOST_CACHED; state->cached[bin]++)
      touch_head(to, state->fast_bins[bin][--*count].start);
    return;
  }
  bool has_bin = size < PI_SMALLEST_LARGE && pi_oldest_in_bin(&state->bins, bin);
  if (size >= PI_SMALLEST_LARGE)
    sweep_fast_bins(to);
  if (!has_bin)
    sort_blocks(to, start, size);
  cut(to, start, size);
  for (struct pi_free_block *block;
       has_bin && state->cached[bin] < MOST_CACHED && (block = pi_oldest_in_bin(&state->bins, bin));
       state->cached[bin]++)
    pi_bins_remove(to, &state->bins, block);
}

/* A block that is listed as free was not in the thread's cache, whatever the count says. */
static void take(struct pi_toucher to, struct pi_block block, bool may_be_cached) {
  struct pi_allocator *state = to.model->allocator;
  uint64_t size = size_in(block.header), bin = size / PI_SIZE_STEP;
  if (!block.header)
    return;
  if (block.header & IS_MAPPED) {
    sweep_fast_bins(to);
    touch_header(to, block.start);
  } else if (may_be_cached && size <= PI_LARGEST_CACHED && state->cached[bin] &&
             !pi_free_block_at(&state->bins, block.start)) {
    pi_touch(to, block.start, PI_LINKS);
    state->cached[bin]--;
  } else {
    take_from_bins(to, block.start, size);
  }
}

void pi_allocator_free(struct pi_toucher to, const char *block) {
  release(to, old_block(block));
}

void pi_allocator_may_move(struct pi_toucher to, const char *block) {
  to.model->allocator->moving = old_block(block);
}

bool pi_allocator_allocated(struct pi_toucher to, const char *block, uint64_t wanted) {
  struct pi_block made = new_block(block, wanted);
  take(to, made, true);
  return made.header && !(made.header & IS_MAPPED);
}

/* realloc passes the thread's cache by, has the kernel move a mapped block, and frees one that is
 * to have no bytes. */
void pi_allocator_resized(struct pi_toucher to, const char *block, uint64_t wanted, uint64_t kept,
                          bool by_realloc) {
  struct pi_block old = to.model->allocator->moving, made = new_block(block, wanted);
  uint64_t old_size = size_in(old.header), size = size_in(made.header);
  if (!block && wanted)
    return;
  if (block && made.start == old.start) {
    if (old.header && size > old_size && !(made.header & IS_MAPPED))
      cut(to, old.start + old_size, size - old_size);
    touch_header(to, old.start);
    return;
  }
  take(to, made, !by_realloc || !old.start);
  if (old.header && !(by_realloc && old.header & IS_MAPPED))
    pi_sweep_both(to, (const char *)old.start, PI_STORES, block,
                  kept < old_size - PI_HEADER ? kept : old_size - PI_HEADER);
  release(to, old);
}
