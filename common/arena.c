#include "common/arena.h"

#include <stdint.h>
#include <string.h>
#include <sys/mman.h>

struct pi_arena_chunk {
  struct pi_arena_chunk *next;
  size_t size;
};

enum {
  ALIGNMENT = 16,
  SMALLEST_CHUNK = 64 << 10,
  GROWTH = 8, /* chunks double when the arena is this many times their size */
  /* Below the size of a huge page, so that memory is paid for page by page. */
  LARGEST_CHUNK = 1 << 20,
  POPULATE_WRITE = 23, /* MADV_POPULATE_WRITE, which older headers lack */
};

static char *map_chunk(struct pi_arena *arena, size_t size) {
  size += sizeof(struct pi_arena_chunk);
  struct pi_arena_chunk *chunk =
      mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (chunk == MAP_FAILED) {
    if (arena->exhausted)
      arena->exhausted();
    return NULL;
  }
  *chunk = (struct pi_arena_chunk){arena->chunks, size};
  __atomic_store_n(&arena->chunks, chunk, __ATOMIC_RELEASE);
  arena->mapped += size;
  return (char *)(chunk + 1);
}

void *pi_arena_alloc(struct pi_arena *arena, size_t size) {
  size = size ? (size + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1) : ALIGNMENT;
  if (size > (size_t)(arena->end - arena->next)) {
    size_t room = SMALLEST_CHUNK;
    while (room < LARGEST_CHUNK && room * GROWTH <= arena->mapped)
      room *= 2;
    room -= sizeof(struct pi_arena_chunk);
    if (size > room / 4)
      return map_chunk(arena, size);
    char *start = map_chunk(arena, room);
    if (!start)
      return NULL;
    arena->next = start;
    arena->end = start + room;
  }
  void *result = arena->next;
  arena->next += size;
  return result;
}

void *pi_arena_copy(struct pi_arena *arena, const void *bytes, size_t size) {
  void *copy = pi_arena_alloc(arena, size);
  return copy && size ? memcpy(copy, bytes, size) : copy;
}

char *pi_arena_string(struct pi_arena *arena, const char *text) {
  return pi_arena_copy(arena, text, strlen(text) + 1);
}

__attribute__((no_sanitize("thread"))) void pi_arena_unshare(const struct pi_arena *arena) {
  for (struct pi_arena_chunk *chunk = __atomic_load_n(&arena->chunks, __ATOMIC_ACQUIRE); chunk;
       chunk = chunk->next) {
    size_t used = (uintptr_t)__atomic_load_n(&arena->next, __ATOMIC_RELAXED) - (uintptr_t)chunk;
    madvise(chunk, used < chunk->size ? used : chunk->size, POPULATE_WRITE);
  }
}

void pi_arena_empty(struct pi_arena *arena) {
  struct pi_arena_chunk **link = &arena->chunks;
  while (*link && (char *)*link + (*link)->size != arena->end)
    link = &(*link)->next;
  struct pi_arena_chunk *current = *link;
  char *used_end = arena->next;
  if (current)
    *link = current->next;
  pi_arena_release(arena);
  if (!current)
    return;
  current->next = NULL;
  arena->chunks = current;
  arena->mapped = current->size;
  arena->next = memset(current + 1, 0, (size_t)(used_end - (char *)(current + 1)));
  arena->end = (char *)current + current->size;
}

bool pi_arena_holds(const struct pi_arena *arena, const void *address) {
  const struct pi_arena_chunk *chunk = __atomic_load_n(&arena->chunks, __ATOMIC_ACQUIRE);
  while (chunk && (uintptr_t)address - (uintptr_t)chunk >= chunk->size)
    chunk = chunk->next;
  return chunk != NULL;
}

void pi_arena_release(struct pi_arena *arena) {
  while (arena->chunks) {
    struct pi_arena_chunk *chunk = arena->chunks;
    arena->chunks = chunk->next;
    munmap(chunk, chunk->size);
  }
  *arena = (struct pi_arena){.exhausted = arena->exhausted};
}
