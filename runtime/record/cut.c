#include "runtime/record/cut.h"

#include "runtime/base/lock.h"
#include "runtime/base/monotonic.h"
#include "runtime/record/entry_copy.h"
#include "runtime/record/hold.h"
#include "runtime/record/reading.h"

#include <string.h>

enum {
  CHANCE_NS = 20000, /* that a thread has to make its own cut */
  /* Its arena is mapped beforehand, as mmap would wait for the writer's page faults. Only what a
   * cut of some 20 open calls takes is paid for. */
  ROOM_FOR_ENTRY = 1 << 10,
  TOUCHED_SIZE = 12 << 10,
};

/* The writer's own, so that a forked child has none. */
static _Thread_local struct pi_cut *current;

static void read_thread(struct pi_cut *cut, struct pi_thread *thread) {
  cut->top = thread->top; /* before its call path can be newer than the tables' ends */
  cut->is_idle_worker =
      thread->has_borrowed && cut->top && !cut->top->depth && !cut->top->callee_hash;
  cut->is_abandoned = pi_is_abandoned(thread);
  cut->lost_terms = pi_thread_lost_terms(thread);
  const uint64_t *stopped_at = __atomic_load_n(&thread->stopped_at, __ATOMIC_ACQUIRE);
  if (stopped_at) {
    memcpy(cut->now, stopped_at, sizeof cut->now);
    memcpy(cut->waits, stopped_at + pi_measuring.width, sizeof cut->waits);
  } else if (cut->top && cut->top->depth) {
    cut->unread_terms = ~pi_peek(thread, cut->now, cut->waits);
  }
  cut->overhead = pi_whole_overhead(thread, 0);
  cut->overhead_wait_ns = thread->overhead_wait_ns;
  cut->switched_off_calls = __atomic_load_n(&thread->switched_off_calls, __ATOMIC_RELAXED);
  cut->newest[PI_CALLPATH_ENTRY] = thread->callpaths.newest;
  cut->newest[PI_SITE_ENTRY] = thread->sites.newest;
  cut->newest[PI_PIECE_ENTRY] = thread->pieces.newest;
  cut->newest[PI_VALUE_ENTRY] = thread->values.newest;
}

void pi_cut_held_thread(struct pi_cut *cut, struct pi_thread *thread) {
  *cut = (struct pi_cut){.saving.thread = thread};
  read_thread(cut, thread);
}

/* Null if memory ran out. */
static struct pi_frame *copy_frame(struct pi_saving *saving, struct pi_arena *arena,
                                   const struct pi_frame *frame) {
  size_t size = (size_t)((char *)(pi_carried(frame) + pi_measure_count()) - (char *)frame);
  struct pi_frame *copy = pi_saving_copy(saving, arena, frame, size);
  if (!copy || !pi_times_pieces(copy))
    return copy;
  size_t to_callees = (size_t)((char *)copy->graph->callees - (char *)copy->graph);
  if (!(copy->graph = pi_saving_copy(saving, arena, copy->graph, to_callees + pi_callpath_size())))
    return NULL;
  copy->callpath = copy->graph->callees = (void *)((char *)copy->graph + to_callees);
  return copy;
}

/* A call that closes changes the call paths of its callers too, so all are saved now. */
static void make_cut(struct pi_cut *cut, struct pi_arena *arena) {
  struct pi_saving *saving = &cut->saving;
  read_thread(cut, saving->thread);
  const struct pi_frame *frame = cut->top;
  for (struct pi_frame *callee = NULL, *copy; frame && (copy = copy_frame(saving, arena, frame));
       callee = copy, frame = copy->depth ? copy->caller : NULL) {
    if (callee)
      callee->caller = copy;
    else
      cut->top = copy;
    if (copy->depth)
      pi_save(saving, arena, PI_CALLPATH_ENTRY, pi_frame_callpath(copy));
  }
  __atomic_store_n(&saving->has_begun, true, __ATOMIC_RELEASE);
}

static bool take(struct pi_cut *cut) {
  return !__atomic_load_n(&cut->is_taken, __ATOMIC_RELAXED) &&
         !__atomic_exchange_n(&cut->is_taken, true, __ATOMIC_ACQUIRE);
}

PI_COLD void pi_cut_and_save_top(struct pi_thread *thread) {
  struct pi_cut *cut = (struct pi_cut *)pi_borrow_saving(thread);
  if (!cut)
    return;
  struct pi_overhead overhead;
  pi_overhead_begin(thread, &overhead);
  if (take(cut)) {
    memset(overhead.readings + pi_measuring.width, 0, sizeof cut->waits);
    __atomic_store_n(&thread->stopped_at, overhead.readings, __ATOMIC_RELEASE);
    make_cut(cut, &cut->saving.threads_arena);
    __atomic_store_n(&thread->stopped_at, NULL, __ATOMIC_RELAXED);
  }
  pi_save_top_in(&cut->saving);
  pi_give_saving_back(thread);
  pi_overhead_end(thread, &overhead);
}

/* Only a guess is needed, of tables that are growing. */
__attribute__((no_sanitize("thread"))) static size_t entries_of(const struct pi_thread *thread) {
  return thread->callpaths.count + thread->sites.count + thread->pieces.count +
         thread->values.count;
}

static bool prepare(struct pi_thread *thread, bool restarts_slowest) {
  struct pi_arena arena = {0};
  if (!(current = PI_NEW(&arena, struct pi_cut, 1)))
    return false;
  struct pi_saving *saving = &current->saving;
  *saving = (struct pi_saving){thread, restarts_slowest, .writers_arena = arena,
                               .copy_entry = pi_copy_entry};
  size_t entries = entries_of(thread), room = TOUCHED_SIZE + entries * ROOM_FOR_ENTRY;
  char *start = pi_arena_alloc(&saving->threads_arena, room);
  if (start) {
    memset(start, 0, TOUCHED_SIZE);
    saving->threads_arena.next = start;
    saving->threads_arena.end = start + room;
  }
  return pi_saving_start(saving, entries);
}

static bool has_begun(const struct pi_cut *cut) {
  return __atomic_load_n(&cut->saving.has_begun, __ATOMIC_ACQUIRE);
}

/* One that is inside a probe but not running will be at its next as soon as it runs. */
static void give_chance(const struct pi_cut *cut) {
  for (uint64_t end = pi_monotonic_ns() + CHANCE_NS; !has_begun(cut) && pi_monotonic_ns() < end;)
    continue;
  if (!has_begun(cut))
    pi_outwait_probe(cut->saving.thread, &cut->saving.has_begun);
}

/* The probe that the thread waits in for the lock, or is stuck in, goes on without a new claim.
 * False if a stuck one moved meanwhile, or is stuck in making this very cut. */
static bool cut_for_thread(struct pi_cut *cut) {
  struct pi_saving *saving = &cut->saving;
  struct pi_thread *thread = saving->thread;
  uintptr_t stuck_at = pi_hold_thread(thread);
  if (take(cut)) {
    make_cut(cut, &saving->threads_arena);
    pi_save_top_in(saving);
    cut->is_in_probe = stuck_at != 0;
  }
  bool is_good = has_begun(cut) && !(cut->is_in_probe && pi_thread_moved(thread, stuck_at));
  pi_release_thread(thread);
  return is_good;
}

struct pi_cut *pi_cut_running_thread(struct pi_thread *thread, bool restarts_slowest) {
  for (bool is_made = false; !is_made;) {
    pi_cut_free();
    if (!prepare(thread, restarts_slowest))
      return NULL;
    pi_lock_take_back();
    __atomic_store_n(&thread->saving, &current->saving, __ATOMIC_RELEASE);
    __atomic_fetch_or(&thread->hold, PI_IS_BEING_COPIED, __ATOMIC_SEQ_CST);
    if (thread != pi_self && thread->sources_open) {
      pi_lock_lend();
      give_chance(current);
      pi_lock_take_back();
    }
    is_made = has_begun(current) || cut_for_thread(current);
    pi_lock_lend();
  }
  return current;
}

static void stop_saving(struct pi_thread *thread) {
  bool was_lent = pi_lock_take_back();
  __atomic_fetch_and(&thread->hold, ~(unsigned)PI_IS_BEING_COPIED, __ATOMIC_SEQ_CST);
  __atomic_store_n(&thread->saving, NULL, __ATOMIC_SEQ_CST);
  if (was_lent)
    pi_lock_lend();
}

bool pi_cut_complete(struct pi_cut *cut) {
  for (enum pi_entry_kind kind = 0; kind < PI_ENTRY_KINDS; kind++)
    for (struct pi_entry *entry = cut->newest[kind]; entry; entry = entry->older)
      pi_as_cut(cut, kind, entry);
  stop_saving(cut->saving.thread);
  return !__atomic_load_n(&cut->saving.has_failed, __ATOMIC_RELAXED);
}

void *pi_as_cut(struct pi_cut *cut, enum pi_entry_kind kind, struct pi_entry *entry) {
  struct pi_saving *saving = &cut->saving;
  return saving->cells ? pi_save(saving, &saving->writers_arena, kind, entry) : entry;
}

/* A thread that does not give the memory back may yet use it, so it is given up. */
void pi_cut_free(void) {
  struct pi_cut *cut = current;
  if (!cut)
    return;
  current = NULL;
  stop_saving(cut->saving.thread);
  if (!pi_outwait_saving(cut->saving.thread, &cut->saving))
    return;
  struct pi_arena own = cut->saving.writers_arena;
  pi_arena_release(&cut->saving.threads_arena);
  pi_arena_release(&own);
}
