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

/* As with `busy`, the writer supplies the fence between the store and the load after it. */
struct pi_saving *pi_borrow_saving(struct pi_thread *thread) {
  if (!pi_is_being_copied(thread) || pi_is_abandoned(thread))
    return NULL;
  struct pi_saving *saving = __atomic_load_n(&thread->saving, __ATOMIC_ACQUIRE), *shown;
  do {
    __atomic_store_n(&thread->saving_in_use, shown = saving, __ATOMIC_RELEASE);
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    saving = __atomic_load_n(&thread->saving, __ATOMIC_ACQUIRE);
  } while (saving != shown);
  return saving;
}

void pi_give_saving_back(struct pi_thread *thread) {
  __atomic_store_n(&thread->saving_in_use, NULL, __ATOMIC_RELEASE);
}

static void save_for_thread(struct pi_saving *saving, enum pi_entry_kind kind, void *entry) {
  if (entry && __atomic_load_n(&saving->has_begun, __ATOMIC_ACQUIRE))
    pi_save(saving, &saving->threads_arena, kind, entry);
}

void pi_save_top_in(struct pi_saving *saving) {
  const struct pi_frame *top = saving->thread->top;
  if (!top || !top->depth)
    return;
  save_for_thread(saving, PI_SITE_ENTRY, pi_thread_site_of(pi_frame_callpath(top)));
  if (pi_times_pieces(top))
    save_for_thread(saving, PI_PIECE_ENTRY, top->graph->node);
}

void pi_save_before_change(struct pi_thread *thread, enum pi_entry_kind kind, void *entry) {
  struct pi_saving *saving = pi_borrow_saving(thread);
  if (!saving)
    return;
  save_for_thread(saving, kind, entry);
  pi_give_saving_back(thread);
}

void pi_save_top(struct pi_thread *thread) {
  struct pi_saving *saving = pi_borrow_saving(thread);
  if (!saving)
    return;
  pi_save_top_in(saving);
  pi_give_saving_back(thread);
}
