#include "runtime/simulation/operations.h"

#include "runtime/simulation/allocator.h"
#include "runtime/simulation/cxx_library.h"

enum {
  NO_BYTE = -1
};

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

static void use_lanes(struct pi_toucher to, enum pi_simulated kind, uintptr_t base,
                      const struct pi_lanes *lanes) {
  to.model->counts[kind]++;
  for (uint64_t lane = 0; lane < lanes->count; lane++) {
    uint64_t bit = lane * lanes->mask_bits + lanes->deciding_bit;
    if (!lanes->mask || lanes->mask[bit / 8] >> bit % 8 & 1)
      pi_touch(to, base + (uint64_t)index_of(lanes, lane) * lanes->scale, lanes->size);
  }
}

static void apply(struct pi_toucher to, enum pi_operation operation, const char *a, const char *b,
                  uint64_t n) {
  int byte = (unsigned char)(uintptr_t)b;
  uint64_t size;
  switch (operation) {
  case PI_READ:
  case PI_WRITE:
    pi_sweep(to, operation == PI_READ ? PI_LOADS : PI_STORES, a, n);
    break;
  case PI_COPY:
    pi_sweep_both(to, b, PI_STORES, a, n);
    break;
  case PI_COMPARE:
  case PI_COMPARE_STRING:
    pi_sweep_both(to, a, PI_LOADS, b,
                  size_to_difference(a, b, operation == PI_COMPARE ? NO_BYTE : 0, n));
    break;
  case PI_FIND:
  case PI_FIND_IN_STRING:
  case PI_READ_STRING: /* b is 0 */
    pi_sweep(to, PI_LOADS, a, size_through(a, byte, operation == PI_FIND ? NO_BYTE : 0, n));
    break;
  case PI_APPEND_STRING:
    size = size_through(a, 0, 0, UINT64_MAX);
    pi_sweep(to, PI_LOADS, a, size);
    pi_sweep_both(to, b, PI_STORES, a + size - 1, size_through(b, 0, 0, n));
    break;
  case PI_COPY_STRING:
  case PI_PAD_STRING:
    size = size_through(b, 0, 0, n);
    pi_sweep_both(to, b, PI_STORES, a, size);
    pi_sweep(to, PI_STORES, a + size, operation == PI_PAD_STRING ? n - size : 0);
    break;
  case PI_READ_LANES:
  case PI_WRITE_LANES:
    use_lanes(to, operation == PI_READ_LANES ? PI_LOADS : PI_STORES, (uintptr_t)a, (const void *)b);
    break;
  case PI_FREE:
    pi_allocator_free(to, a);
    break;
  case PI_RESIZE:
    pi_allocator_may_move(to, a);
    break;
  case PI_ALLOCATED:
    pi_allocator_allocated(to, a, n);
    break;
  case PI_ALLOCATED_ZEROS:
    pi_sweep(to, PI_STORES, a, pi_allocator_allocated(to, a, n) ? n : 0);
    break;
  case PI_RESIZED:
    pi_allocator_resized(to, a, n, n, true);
    break;
  case PI_DUPLICATED:
    size = a ? size_through(a, 0, 0, UINT64_MAX) : 0;
    pi_allocator_allocated(to, a, size);
    pi_sweep_both(to, b, PI_STORES, a, size);
    break;
  case PI_STEP_IN_TREE:
  case PI_STEP_BACK_IN_TREE:
    pi_step_in_tree(to, (const void *)a, operation == PI_STEP_BACK_IN_TREE);
    break;
  case PI_GROW_STRING:
    pi_string_may_grow(to, (const void *)a);
    break;
  case PI_STRING_GROWN:
    pi_string_grown(to, (const void *)a, b, n);
    break;
  case PI_STRING_ASSIGNED:
    pi_string_assigned(to, (const void *)a, (const void *)b);
    break;
  case PI_END_STRING:
    pi_string_ends(to, (const void *)a);
    break;
  case PI_STRING_CREATED:
    pi_allocator_allocated(to, a, *(const uint64_t *)b + 1);
    break;
  }
}

void pi_describe_operation(struct pi_code_place *place, uint64_t operation, const void *a,
                           const void *b, uint64_t n) {
  struct pi_model *model = pi_model;
  /* No object is so large, so the operation is about to fail, and should not have to wait. */
  if ((operation <= PI_COPY && n >> 47) || !pi_model_enter(model, operation == PI_READ && !a && !n))
    return;
  apply((struct pi_toucher){model, place}, operation, a, b, n);
  pi_model_leave(model);
}
