#include "runtime/simulation/bins.h"

#include "runtime/simulation/layout.h"

static uint32_t cell_of(uintptr_t address) {
  return 1 + pi_steady_address(address) / PI_SMALLEST_BLOCK % PI_BLOCK_CELLS;
}

struct pi_free_block *pi_free_block_at(struct pi_bins *bins, uintptr_t start) {
  struct pi_free_block *block = &bins->blocks[cell_of(start)];
  return block->start == start ? block : NULL;
}

struct pi_free_block *pi_free_block_before(struct pi_bins *bins, uintptr_t end) {
  struct pi_free_block *block = &bins->blocks[bins->ending_at[cell_of(end)]];
  return block->start && block->start + block->size == end ? block : NULL;
}

struct pi_free_block *pi_oldest_in_bin(struct pi_bins *bins, uint32_t bin) {
  return bins->oldest[bin] ? &bins->blocks[bins->oldest[bin]] : NULL;
}

static void touch_links(struct pi_toucher to, const struct pi_bins *bins, uint32_t number) {
  if (number)
    pi_touch(to, bins->blocks[number].start, PI_LINKS);
}

static void forget(struct pi_bins *bins, struct pi_free_block *block) {
  *(block->newer ? &bins->blocks[block->newer].older : &bins->newest[block->bin]) = block->older;
  *(block->older ? &bins->blocks[block->older].newer : &bins->oldest[block->bin]) = block->newer;
  block->start = 0;
}

void pi_bins_add(struct pi_toucher to, struct pi_bins *bins, uint32_t bin, uintptr_t start,
                 uint64_t size) {
  uint32_t number = cell_of(start);
  if (bins->blocks[number].start)
    forget(bins, &bins->blocks[number]);
  uint32_t older = bins->newest[bin];
  bins->blocks[number] = (struct pi_free_block){start, size, 0, older, bin};
  *(older ? &bins->blocks[older].newer : &bins->oldest[bin]) = number;
  bins->newest[bin] = bins->ending_at[cell_of(start + size)] = number;
  touch_links(to, bins, older);
  pi_touch(to, start - PI_HEADER, PI_HEADER + PI_LINKS);
}

uint64_t pi_bins_remove(struct pi_toucher to, struct pi_bins *bins, struct pi_free_block *block) {
  pi_touch(to, block->start - PI_HEADER, PI_HEADER + PI_LINKS);
  pi_touch(to, block->start + block->size - PI_HEADER, PI_HEADER);
  touch_links(to, bins, block->older);
  touch_links(to, bins, block->newer);
  forget(bins, block);
  return block->size;
}
