#include "runtime/simulation/toucher.h"

enum {
  BYTES_FOR_AN_INSTRUCTION = 32,
  /* The two sides of a copy or a comparison take turns by this much. */
  TURN = PI_GRANULE,
};

void pi_touch(struct pi_toucher to, uintptr_t address, uint64_t size) {
  if (size)
    pi_model_touch(to.model, to.place, address, size);
}

static void count_instructions(struct pi_toucher to, enum pi_simulated kind, uint64_t size) {
  to.model->counts[kind] += (size + BYTES_FOR_AN_INSTRUCTION - 1) / BYTES_FOR_AN_INSTRUCTION;
}

void pi_sweep(struct pi_toucher to, enum pi_simulated kind, const char *at, uint64_t size) {
  count_instructions(to, kind, size);
  pi_touch(to, (uintptr_t)at, size);
}

void pi_sweep_both(struct pi_toucher to, const char *read, enum pi_simulated kind,
                   const char *other, uint64_t size) {
  count_instructions(to, PI_LOADS, size);
  count_instructions(to, kind, size);
  for (uint64_t at = 0; at < size; at += TURN) {
    uint64_t part = size - at < TURN ? size - at : TURN;
    pi_model_touch(to.model, to.place, (uintptr_t)read + at, part);
    pi_model_touch(to.model, to.place, (uintptr_t)other + at, part);
  }
}
