#include "runtime/record/saving.h"

#include <sched.h>

enum {
  FEWEST_CELL_BITS = 6,
  MOST_YIELDS = 100000, /* a child that a signal handler forked here has no writer to wait for */
};

struct pi_saved {
  const void *entry;
  void *copy;
  struct pi_saved *next;
  bool is_settled; /* its maker is done with the entry */
};

struct pi_saving *pi_saving;

__attribute__((no_sanitize("thread"))) void *
pi_saving_copy(struct pi_saving *saving, struct pi_arena *arena, const void *from, size_t size) {
  typedef uint64_t __attribute__((may_alias)) word;
  word *copy = pi_arena_alloc(arena, size);
  if (!copy)
    __atomic_store_n(&saving->has_failed, true, __ATOMIC_RELAXED);
  for (size_t i = 0; copy && i < size / sizeof *copy; i++)
    copy[i] = ((const volatile word *)from)[i];
  return copy;
}

/* The other party has two stores left to make, so this hardly ever waits. */
static void *find_in(const struct pi_saved *saved, const void *entry) {
  while (saved && saved->entry != entry)
    saved = saved->next;
  for (int yields = 0;
       saved && !__atomic_load_n(&saved->is_settled, __ATOMIC_ACQUIRE) && yields < MOST_YIELDS;
       yields++)
    sched_yield();
  return saved ? saved->copy : NULL;
}

void *pi_save(struct pi_saving *saving, struct pi_arena *arena, enum pi_entry_kind kind,
              void *entry) {
  struct pi_saved **cell = &saving->cells[pi_hash_number((uintptr_t)entry) >> saving->shift];
  struct pi_saved *first = __atomic_load_n(cell, __ATOMIC_ACQUIRE);
  void *copy = find_in(first, entry);
  if (copy || __atomic_load_n(&saving->has_failed, __ATOMIC_RELAXED))
    return copy;
  struct pi_saved own = {entry, saving->copy_entry(saving, arena, kind, entry), .next = first};
  struct pi_saved *saved = own.copy ? pi_saving_copy(saving, arena, &own, sizeof own) : NULL;
  if (!saved)
    return NULL;
  while (!__atomic_compare_exchange_n(cell, &saved->next, saved, false, __ATOMIC_SEQ_CST,
                                      __ATOMIC_ACQUIRE))
    if ((copy = find_in(saved->next, entry)))
      return copy;
  if (kind == PI_SITE_ENTRY && saving->restarts_slowest) {
    ((struct pi_thread_site *)entry)->was_copied = true;
    ((struct pi_thread_site *)entry)->durations.span = 0;
  }
  __atomic_store_n(&saved->is_settled, true, __ATOMIC_RELEASE);
  return saved->copy;
}

bool pi_saving_start(struct pi_saving *saving, size_t entries) {
  size_t bits = FEWEST_CELL_BITS;
  while (entries >> bits)
    bits++;
  saving->shift = 64 - bits;
  saving->cells = pi_alloc_touched(&saving->writers_arena, sizeof(struct pi_saved *) << bits);
  return saving->cells != NULL;
}

struct pi_saving *pi_saving_of(const struct pi_thread *thread) {
  struct pi_saving *saving =
      pi_is_being_copied(thread) ? __atomic_load_n(&pi_saving, __ATOMIC_ACQUIRE) : NULL;
  return saving && saving->thread == thread && !pi_is_abandoned(thread) ? saving : NULL;
}

void pi_save_before_change(struct pi_thread *thread, enum pi_entry_kind kind, void *entry) {
  struct pi_saving *saving = pi_saving_of(thread);
  if (entry && saving && __atomic_load_n(&saving->has_begun, __ATOMIC_ACQUIRE))
    pi_save(saving, &saving->threads_arena, kind, entry);
}

void pi_save_top(struct pi_thread *thread) {
  const struct pi_frame *top = thread->top;
  if (!pi_is_being_copied(thread) || !top->depth)
    return;
  pi_save_before_change(thread, PI_SITE_ENTRY, pi_thread_site_of(pi_frame_callpath(top)));
  if (pi_times_pieces(top))
    pi_save_before_change(thread, PI_PIECE_ENTRY, top->graph->node);
}
