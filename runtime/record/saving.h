/* Copies of a thread's tables as they were at one moment, the cut, made while the thread goes on.
 *
 * From the cut on, its probes take their slow paths and save each entry before they first change
 * it. The writer saves all the others meanwhile. Whoever publishes a copy first has the true one:
 * the thread changes nothing that has none yet, so what the writer read before then was still. */
#ifndef PAPIINSTR_RUNTIME_RECORD_SAVING_H
#define PAPIINSTR_RUNTIME_RECORD_SAVING_H

#include "runtime/record/thread.h"

enum pi_entry_kind {
  PI_CALLPATH_ENTRY,
  PI_SITE_ENTRY,
  PI_PIECE_ENTRY,
  PI_VALUE_ENTRY,
  PI_ENTRY_KINDS
};

/* One more pi_hold. It is set and cleared under the lock. */
#define PI_IS_BEING_COPIED (PI_OWN_PROCESS << 8)

struct pi_saving {
  struct pi_thread *thread;
  bool restarts_slowest;   /* the snapshot is kept, so the next one needs slow calls of its own */
  bool has_begun;          /* the cut is made */
  bool has_failed;         /* memory ran out */
  struct pi_saved **cells; /* lists, so that the table never has to grow */
  size_t shift;
  struct pi_arena threads_arena, writers_arena;
  void *(*copy_entry)(struct pi_saving *, struct pi_arena *, enum pi_entry_kind,
                      const struct pi_entry *); /* see entry_copy.h */
};

/* The writer changes the entries that it saves, so seeing that it is done must show those too. */
PI_INLINE bool pi_is_being_copied(const struct pi_thread *thread) {
  return PI_UNLIKELY(__atomic_load_n(&thread->hold, __ATOMIC_ACQUIRE) & PI_IS_BEING_COPIED);
}

/* For the thread itself, claimed. Null unless it is being copied, and is not abandoned. The saving
 * lasts until it is given back, however long a signal handler keeps the probe from going on. */
struct pi_saving *pi_borrow_saving(struct pi_thread *thread);
void pi_give_saving_back(struct pi_thread *thread);

/* For the thread itself, claimed, as overhead. They do nothing unless it is being copied. */
void pi_save_before_change(struct pi_thread *thread, enum pi_entry_kind kind, void *entry);
/* What a probe in the top frame can change, but for call paths and for what it has to look up. */
void pi_save_top(struct pi_thread *thread);
/* The same for whoever has the saving: the thread, or the writer while it holds the thread. */
void pi_save_top_in(struct pi_saving *saving);

/* Makes the table, for about this many entries. False if memory ran out. */
bool pi_saving_start(struct pi_saving *saving, size_t entries);
/* The entry as it was at the cut; null if memory ran out. `arena` is the caller's of the two. */
void *pi_save(struct pi_saving *saving, struct pi_arena *arena, enum pi_entry_kind kind,
              void *entry);
/* A copy of memory that another thread may be writing to. Null if memory ran out. */
void *pi_saving_copy(struct pi_saving *saving, struct pi_arena *arena, const void *from,
                     size_t size);

#endif
