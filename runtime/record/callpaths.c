#include "runtime/record/callpaths.h"

#include "runtime/base/message.h"
#include "runtime/base/options.h"
#include "runtime/record/sample.h"
#include "runtime/record/saving.h"

enum {
  MOST_CALL_PATHS = 1000000,
  CACHE_LINE = 64,
  SMALLEST_BATCH = 8,
};

/* One function on one thread. Owner: the function. */
struct thread_function {
  struct pi_entry entry;
  uint32_t *open_calls; /* among those of other functions, so that all stay in the cache */
};

/* Null if memory ran out. `size` is the same each time. */
static void *take_from(struct pi_pool *pool, struct pi_arena *arena, size_t size) {
  if (pool->next == pool->end) {
    size_t room = (pool->taken / 4 + SMALLEST_BATCH) * size;
    char *memory = pi_alloc_touched(arena, room + CACHE_LINE);
    if (!memory)
      return NULL;
    pool->next = memory + (CACHE_LINE - (uintptr_t)memory % CACHE_LINE);
    pool->end = pool->next + room;
  }
  pool->taken++;
  pool->next += size;
  return pool->next - size;
}

static uint32_t *open_calls_of(struct pi_thread *thread, const struct pi_site *site) {
  struct thread_function *function =
      pi_table_get(&thread->functions, &thread->arena, site->function, 0, sizeof *function);
  if (function && !function->open_calls)
    function->open_calls = take_from(&thread->count_pool, &thread->arena, sizeof(uint32_t));
  return function ? function->open_calls : NULL;
}

void pi_recount_open_calls(struct pi_thread *thread) {
  PI_FOR_EACH(struct thread_function, function, &thread->functions) {
    if (function->open_calls)
      *function->open_calls = 0;
  }
  for (struct pi_frame *frame = thread->top; frame && frame->depth; frame = frame->caller)
    ++*frame->callpath->open_calls;
}

/* The part of `callpath` that ends in the function with these open calls, if there is one. */
static struct pi_callpath *earlier_call(struct pi_callpath *callpath, const uint32_t *open_calls) {
  while (callpath && callpath->open_calls != open_calls)
    callpath = (struct pi_callpath *)callpath->entry.owner;
  return callpath;
}

static struct pi_callpath *add(struct pi_thread *thread, struct pi_callpath *caller,
                               const struct pi_site *site) {
  PI_CHECK(pi_is_claimed(thread));
  struct pi_arena *arena = &thread->arena;
  size_t size = (pi_callpath_size() + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE;
  struct pi_callpath *callpath = take_from(&thread->callpath_pool, arena, size);
  struct pi_thread_site *here = pi_table_get(&thread->sites, arena, site, 0, sizeof *here);
  if (!callpath || !here || !(callpath->open_calls = open_calls_of(thread, site)) ||
      (pi_options.sample && !(callpath->sample = pi_sample_new(arena))))
    return NULL;
  callpath->entry = (struct pi_entry){
      .owner = caller, .key = (uintptr_t)site, .hash = caller->callee_hash + site->hash};
  callpath->durations = &here->durations;
  callpath->index = thread->callpaths.count;
  struct pi_callpath *earlier = caller == thread->overflow ? caller : NULL;
  if (!earlier && (*callpath->open_calls || thread->has_borrowed))
    earlier = earlier_call(caller, callpath->open_calls);
  callpath->folded_into = earlier ? earlier : callpath;
  callpath->callee_hash = earlier ? earlier->callee_hash : pi_callee_hash(callpath->entry.hash);
  return pi_table_add(&thread->callpaths, arena, &callpath->entry) ? callpath : NULL;
}

struct pi_callpath *pi_callpath_with_callees(struct pi_thread *thread, uint64_t callee_hash) {
  if (callee_hash == thread->overflow->callee_hash)
    return thread->overflow;
  return callee_hash ? pi_callpath_with(thread, pi_hash_of_caller(callee_hash))
                     : thread->root->callpath;
}

struct pi_callpath *pi_owner_of_callees(struct pi_thread *thread) {
  return pi_callpath_with_callees(thread, thread->top->callee_hash);
}

struct pi_callpath *pi_get_callpath(struct pi_thread *thread, const struct pi_site *site) {
  struct pi_callpath *callpath = pi_get_callpath_under(thread, pi_owner_of_callees(thread), site);
  pi_save_before_change(thread, PI_CALLPATH_ENTRY, callpath);
  return callpath;
}

struct pi_callpath *pi_get_callpath_under(struct pi_thread *thread, struct pi_callpath *caller,
                                          const struct pi_site *site) {
  struct pi_callpath *callpath = pi_callpath_with(thread, caller->callee_hash + site->hash);
  if (callpath)
    return callpath;
  if (thread->callpaths.count < MOST_CALL_PATHS)
    return add(thread, caller, site);
  static bool said;
  if (pi_first_time(&said))
    pi_warn("a thread has more than %d call paths; the rest are summed under [other call paths]",
            MOST_CALL_PATHS);
  callpath = pi_callpath_with(thread, thread->overflow->callee_hash + site->hash);
  return callpath ? callpath : add(thread, thread->overflow, site);
}
