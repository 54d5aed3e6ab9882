/* Each thread's state. Only its owner writes it, while `busy` is set; the writer of results reads
 * it between pi_thread_hold and pi_thread_release. */
#ifndef PAPIINSTR_RUNTIME_THREAD_H
#define PAPIINSTR_RUNTIME_THREAD_H

#include "runtime/measuring.h"

#include <sys/types.h>

/* Reasons why a probe cannot take its fast path. */
enum pi_hold {
  PI_HELD_BY_WRITER = 1,
  PI_NOT_MEASURING_YET = 2,
  PI_ODD_SHAPE = 4, /* its counters are not read the way that the probes were chosen for */
};

enum {
  PI_THREAD_NAME_SIZE = 16,
  PI_REGION_CACHE_SIZE = 64,
};

/* For `busy`: the runtime is at work, whatever the stack looks like. */
#define PI_BUSY_FOR_CERTAIN UINTPTR_MAX

/* Keeps things of one kind together, from the start of a cache line. */
struct pi_pool {
  char *next, *end;
  size_t taken;
};

struct pi_thread {
  /* While a probe runs, the stack address of its caller. A probe that finds it set has interrupted
   * another, from a signal handler or an instrumented malloc, and only counts its call. */
  uintptr_t busy;
  unsigned hold;
  bool waits_for_lock;
  struct pi_frame *top;
  struct pi_table arcs;
  uint64_t skipped; /* unmeasured calls whose cost is not in `bias` yet */
  /* What the runtime has cost so far. Readings have it taken off, so that every difference between
   * two of them is the program's own. */
  uint64_t bias[PI_MAX_WIDTH];
  struct pi_pair_cost call_cost; /* a copy that is nearer to hand */
  struct pi_counters counters;

  struct pi_table tallies, activities, regions, contexts;
  const struct pi_site *region_cache[PI_REGION_CACHE_SIZE];
  struct pi_frame *root;
  struct pi_arc *overflow; /* the context of call paths past the limit */
  struct pi_frame *spare_chains;
  unsigned spare_chain_count;
  uint64_t random;
  struct pi_trace *trace;
  struct pi_arena arena;
  struct pi_pool arc_pool, count_pool;
  uint32_t lost_terms; /* bit i: term i failed to count on an earlier thread with this state */
  bool counters_open;
  const struct pi_pause *paused; /* during an interlude: the readings from before it */

  /* Guarded by the lock. */
  uint64_t **inline_counters; /* by unit; null until the first is needed */
  struct pi_arena inline_arena;
  struct pi_thread *next, *next_reusable;
  uint64_t index;
  bool summed; /* past the limit: it holds the sums of many threads, one after another */
  bool ended;
  unsigned destructor_rounds;
  pid_t id;
  uintptr_t stack_limit; /* no frame on its own stack is above this */
  void *signal_stack;
  char name[PI_THREAD_NAME_SIZE];
};

#define PI_EMPTY_THREAD                                                                            \
  {                                                                                                \
    .hold = PI_NOT_MEASURING_YET, .arcs = PI_EMPTY_TABLE, .tallies = PI_EMPTY_TABLE,               \
    .activities = PI_EMPTY_TABLE, .regions = PI_EMPTY_TABLE, .contexts = PI_EMPTY_TABLE            \
  }

/* Never null: before a thread has a state, and after it, this is one that is always busy. */
PI_SHARED _Thread_local struct pi_thread *pi_self;

/* Guarded by the lock. */
PI_SHARED struct pi_thread *pi_threads;
PI_SHARED uint64_t pi_thread_count;

static inline uint32_t pi_thread_lost_terms(const struct pi_thread *thread) {
  return thread->lost_terms | (thread->counters_open ? ~thread->counters.counting : 0);
}

void pi_threads_start(void);
/* The calling thread's state, made if need be. Null if it cannot have one. */
struct pi_thread *pi_thread_get(void);
/* The calling thread's state if it has one, else null. */
struct pi_thread *pi_thread_existing(void);
/* Until the result is put back in pi_self, this thread's calls are only counted. A child does not
 * inherit the counters' mappings, and would crash on reading them. */
struct pi_thread *pi_thread_set_aside(void);
/* In a forked child: forgets the other threads, and gives the caller's its new identity. */
void pi_threads_restart(void);

/* Stops the thread at its next probe and waits for the one that it is in. Needs the lock. */
void pi_thread_hold(struct pi_thread *thread);
void pi_thread_release(struct pi_thread *thread);
void pi_thread_refresh_name(struct pi_thread *thread);

#endif
