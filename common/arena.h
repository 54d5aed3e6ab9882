/* A bump allocator on mmap. It never calls malloc, so it works inside an instrumented malloc and
 * in a signal handler. One thread at a time may use an arena. */
#ifndef PAPIINSTR_COMMON_ARENA_H
#define PAPIINSTR_COMMON_ARENA_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* All zeros is an empty arena. */
struct pi_arena {
  char *next, *end;
  struct pi_arena_chunk *chunks;
  size_t mapped;
  /* If set, it is called when the system has no more memory and does not return, so that code
   * which is handed such an arena needs no checks. Otherwise allocation returns NULL. */
  void (*exhausted)(void);
};

/* Zeroed and aligned to 16 bytes. */
void *pi_arena_alloc(struct pi_arena *arena, size_t size);
void *pi_arena_copy(struct pi_arena *arena, const void *bytes, size_t size);
char *pi_arena_string(struct pi_arena *arena, const char *text);
/* After fork, the first write to each page is a fault. This takes those of the memory in use now,
 * where the kernel can (Linux 5.14). Its owner may be allocating meanwhile. */
void pi_arena_unshare(const struct pi_arena *arena);
/* Whether `address` is in its memory. Its owner may be allocating meanwhile. */
bool pi_arena_holds(const struct pi_arena *arena, const void *address);
/* Frees everything; the arena can be used again. */
void pi_arena_release(struct pi_arena *arena);
/* Likewise, but it keeps one chunk, whose pages then take no new faults. */
void pi_arena_empty(struct pi_arena *arena);

#define PI_NEW(arena, type, count) ((type *)pi_arena_alloc(arena, sizeof(type) * (size_t)(count)))

#ifdef __cplusplus
}
#endif
#endif
