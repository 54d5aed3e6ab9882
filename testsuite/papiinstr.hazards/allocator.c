/* An allocator that cannot be used before it is prepared, and takes back only its own blocks. */
#include <stdlib.h>
#include <string.h>

enum {
  HEADER = 16
};

static _Alignas(HEADER) char heap[1 << 20];
static char *next;
int allocator_calls;

void prepare_allocator(void) {
  next = heap;
}

static size_t size_of(const char *block) {
  if (block && (block < heap || block >= next))
    abort();
  return block ? *(const size_t *)(block - HEADER) : 0;
}

void *realloc(void *old, size_t size) {
  allocator_calls++;
  char *start = __atomic_fetch_add(&next, (size / HEADER + 2) * HEADER, __ATOMIC_RELAXED);
  *(size_t *)start = size;
  return old ? memcpy(start + HEADER, old, size_of(old) < size ? size_of(old) : size)
             : start + HEADER;
}

void *malloc(size_t size) {
  static void *volatile nothing;
  return realloc(nothing, size);
}

void *calloc(size_t count, size_t size) {
  static void *volatile nothing;
  return realloc(nothing, count * size);
}

void free(void *block) {
  allocator_calls++;
  size_of(block);
}
