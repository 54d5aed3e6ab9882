#include "runtime/simulation/operations.h"

#include "runtime/simulation/model.h"

enum {
  BYTES_FOR_AN_INSTRUCTION = 32,
  /* The two sides of a copy or a comparison take turns by this much. */
  TURN = PI_GRANULE,
  NO_BYTE = -1,
};

struct toucher {
  struct pi_model *model;
  struct pi_code_place *place;
};

static void count_instructions(struct toucher to, enum pi_simulated kind, uint64_t size) {
  to.model->counts[kind] += (size + BYTES_FOR_AN_INSTRUCTION - 1) / BYTES_FOR_AN_INSTRUCTION;
}

static void sweep(struct toucher to, enum pi_simulated kind, const char *at, uint64_t size) {
  count_instructions(to, kind, size);
  pi_model_touch(to.model, to.place, (uintptr_t)at, size);
}

static void sweep_both(struct toucher to, const char *read, enum pi_simulated kind,
                       const char *other, uint64_t size) {
  count_instructions(to, PI_LOADS, size);
  count_instructions(to, kind, size);
  for (uint64_t at = 0; at < size; at += TURN) {
    uint64_t part = size - at < TURN ? size - at : TURN;
    pi_model_touch(to.model, to.place, (uintptr_t)read + at, part);
    pi_model_touch(to.model, to.place, (uintptr_t)other + at, part);
  }
}

/* The bytes up to and including the first that is `one` or `other`. */
static uint64_t size_through(const char *text, int one, int other, uint64_t most) {
  for (uint64_t size = 0; size < most; size++)
    if ((unsigned char)text[size] == one || (unsigned char)text[size] == other)
      return size + 1;
  return most;
}

static uint64_t size_to_difference(const char *a, const char *b, int end, uint64_t most) {
  for (uint64_t size = 0; size < most; size++)
    if (a[size] != b[size] || (unsigned char)a[size] == end)
      return size + 1;
  return most;
}

static int64_t index_of(const struct pi_lanes *lanes, uint64_t lane) {
  if (!lanes->indices)
    return (int64_t)lane;
  if (lanes->index_size == 4)
    return ((const uint32_t *)lanes->indices)[lane];
  return lanes->index_size == -4 ? ((const int32_t *)lanes->indices)[lane]
                                 : ((const int64_t *)lanes->indices)[lane];
}

static void use_lanes(struct toucher to, enum pi_simulated kind, uintptr_t base,
                      const struct pi_lanes *lanes) {
  to.model->counts[kind]++;
  for (uint64_t lane = 0; lane < lanes->count; lane++) {
    uint64_t bit = lane * lanes->mask_bits + lanes->deciding_bit;
    if (!lanes->mask || lanes->mask[bit / 8] >> bit % 8 & 1)
      pi_model_touch(to.model, to.place, base + (uint64_t)index_of(lanes, lane) * lanes->scale,
                     lanes->size);
  }
}

static void apply(struct toucher to, enum pi_operation operation, const char *a, const char *b,
                  uint64_t n) {
  int byte = (unsigned char)(uintptr_t)b;
  uint64_t size;
  switch (operation) {
  case PI_READ:
  case PI_WRITE:
    sweep(to, operation == PI_READ ? PI_LOADS : PI_STORES, a, n);
    break;
  case PI_COPY:
    sweep_both(to, b, PI_STORES, a, n);
    break;
  case PI_COMPARE:
  case PI_COMPARE_STRING:
    sweep_both(to, a, PI_LOADS, b,
               size_to_difference(a, b, operation == PI_COMPARE ? NO_BYTE : 0, n));
    break;
  case PI_FIND:
  case PI_FIND_IN_STRING:
  case PI_READ_STRING: /* b is 0 */
    sweep(to, PI_LOADS, a, size_through(a, byte, operation == PI_FIND ? NO_BYTE : 0, n));
    break;
  case PI_APPEND_STRING:
    size = size_through(a, 0, 0, UINT64_MAX);
    sweep(to, PI_LOADS, a, size);
    sweep_both(to, b, PI_STORES, a + size - 1, size_through(b, 0, 0, n));
    break;
  case PI_COPY_STRING:
  case PI_PAD_STRING:
    size = size_through(b, 0, 0, n);
    sweep_both(to, b, PI_STORES, a, size);
    sweep(to, PI_STORES, a + size, operation == PI_PAD_STRING ? n - size : 0);
    break;
  case PI_READ_LANES:
  case PI_WRITE_LANES:
    use_lanes(to, operation == PI_READ_LANES ? PI_LOADS : PI_STORES, (uintptr_t)a, (const void *)b);
    break;
  }
}

void pi_describe_operation(struct pi_code_place *place, uint64_t operation, const void *a,
                           const void *b, uint64_t n) {
  struct pi_model *model = pi_model;
  /* No object is so large, so the operation is about to fail, and should not have to wait. */
  if ((operation <= PI_COPY && n >> 47) || !pi_model_enter(model))
    return;
  apply((struct toucher){model, place}, operation, a, b, n);
  pi_model_leave(model);
}
