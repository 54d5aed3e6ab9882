/* Each thread's state. Only its owner writes it, while it has it claimed; see claim.h and hold.h.
 */
#ifndef PAPIINSTR_RUNTIME_RECORD_THREAD_H
#define PAPIINSTR_RUNTIME_RECORD_THREAD_H

#include "runtime/base/fork_page.h"
#include "runtime/record/measuring.h"

#include <sys/types.h>

/* Reasons why a probe cannot take its fast path. `hold` has PI_OWN_PROCESS besides, so that one
 * comparison with the fork page's mark tests for these and for a child that was not restarted. */
enum pi_hold {
  PI_HELD_BY_WRITER = PI_OWN_PROCESS << 1,
  PI_NOT_MEASURING_YET = PI_OWN_PROCESS << 2,
  PI_ODD_READER = PI_OWN_PROCESS << 3,    /* not the one that the probes were chosen for */
  PI_SHARES_TABLES = PI_OWN_PROCESS << 4, /* with a child, until each page is written */
  PI_ABANDONED = PI_OWN_PROCESS << 5,     /* for good; see pi_abandon_interrupted_probe */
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
  struct pi_table callpaths;
  uint64_t skipped; /* calls that sampling skipped, and whose cost is not in `overhead` yet */
  uint64_t switched_off_calls;
  struct pi_token inert_token; /* as pi_inert_token, but nearer to hand */
  struct pi_off_cpu off_cpu;
  /* What the runtime has cost so far. Readings have it taken off, so that every difference between
   * two of them is the program's own. */
  uint64_t overhead[PI_MAX_WIDTH];
  struct pi_pair_cost call_cost; /* a copy that is nearer to hand */
  struct pi_counters counters;

  struct pi_table sites, functions, pieces, values, regions, fibers;
  const struct pi_site *region_cache[PI_REGION_CACHE_SIZE];
  struct pi_frame *root;
  struct pi_callpath *overflow; /* the owner of call paths past the limit */
  struct pi_frame *spare_stacks;
  unsigned spare_stack_count;
  uint64_t random;
  uint64_t began;                     /* pi_time() when it started to measure */
  uint64_t last_trial;                /* pi_time() when it last opened a gate to see; see gate.c */
  struct pi_thread_site *skipping[2]; /* lists of sites with skips, by has_outermost_calls */
  uint64_t looking_again_ns;          /* what taking their skips back has cost */
  uint64_t wait_ns;                   /* in which it has not been running since */
  uint64_t overhead_wait_ns;          /* the part of overhead[0] in which it was not running */
  struct pi_trace *trace;
  struct pi_trace *traced; /* where probes put calls: `trace`, or its recent calls */
  struct pi_arena arena;
  struct pi_pool callpath_pool, count_pool;
  uint32_t lost_terms; /* bit i: term i failed to count on an earlier thread with this state */
  bool sources_open;
  bool calibrates;   /* its calls are trials: no pause stops them, and none is slow */
  bool has_borrowed; /* some call paths have functions that were never open here; see starters.h */
  /* While it waits for the writer or does the runtime's own work, and once it has ended with calls
   * open: its readings from before, and after them the waits that no open call has been given yet.
   */
  const uint64_t *stopped_at;
  uint64_t last_readings[PI_MAX_MEASURES];
  struct pi_saving *saving;        /* the writer sets it while it copies the thread; see saving.h */
  struct pi_saving *saving_in_use; /* the thread sets it, and the writer does not free that one */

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
  char name[PI_THREAD_NAME_SIZE];
};

/* Never null: before a thread has a state, and after it, this is one that is always busy. */
PI_SHARED _Thread_local struct pi_thread *pi_self;

/* Guarded by the lock. */
PI_SHARED struct pi_thread *pi_threads;
PI_SHARED uint64_t pi_thread_count;

static inline bool pi_is_abandoned(const struct pi_thread *thread) {
  return __atomic_load_n(&thread->hold, __ATOMIC_ACQUIRE) & PI_ABANDONED;
}

/* For checks. An abandoned state is its interrupted probe's, whatever `busy` says: a fiber that was
 * preempted just before a claim has yet to make it, and clears `busy` as it fails. */
static inline bool pi_is_claimed(const struct pi_thread *thread) {
  return thread->busy || pi_is_abandoned(thread);
}

static inline uint32_t pi_thread_lost_terms(const struct pi_thread *thread) {
  return thread->lost_terms | (thread->sources_open ? ~pi_counters_unbroken(&thread->counters) : 0);
}

/* Gives it no figures and no open call. What it had stays where it is. */
void pi_thread_empty(struct pi_thread *thread);

/* Each thread that has a state calls `at_end` with it as it ends, once or more. */
void pi_threads_start(void (*at_end)(void *state));
/* For `at_end`: false if it will be called again. */
bool pi_thread_is_ending(struct pi_thread *thread);
/* For `at_end`, with the lock. The thread's further calls are only counted. */
void pi_thread_retire(struct pi_thread *thread);

/* The calling thread's state, made if need be. Null if it cannot have one. */
struct pi_thread *pi_thread_get(void);
/* The calling thread's state if it has one, else null. */
struct pi_thread *pi_thread_existing(void);
/* Until the result is put back in pi_self, this thread's calls are only counted. */
struct pi_thread *pi_thread_set_aside(void);
/* In a forked child: forgets the other threads, and gives the caller's its new identity. */
void pi_threads_restart(void);

void pi_thread_refresh_name(struct pi_thread *thread);

#endif
