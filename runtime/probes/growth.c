/* A thread's arcs and frames, made as the program first needs them. */
#include "runtime/guard.h"
#include "runtime/message.h"
#include "runtime/probes/probe.h"

enum {
  MOST_CALL_PATHS = 1000000,
  CACHE_LINE = 64,
  SMALLEST_BATCH = 8,
  FEWEST_NEW_FRAMES = 4,
  MOST_NEW_FRAMES = 256,
  /* Fibers may start on one thread and end on another, so the surplus is shared. */
  MOST_SPARE_CHAINS = 64,
};

/* Guarded by the lock, but it may be tested for null without. Linked through `caller`. */
static struct pi_frame *shared_chains;

static size_t arc_size(void) {
  const struct pi_arc *arc = NULL;
  return sizeof *arc + pi_measuring.width * sizeof *arc->figures;
}

static size_t frame_size(void) {
  return sizeof(struct pi_frame) + sizeof(uint64_t) * 2 * pi_measuring.width;
}

bool pi_make_root(struct pi_thread *thread) {
  struct pi_frame *root = pi_alloc_touched(&thread->arena, frame_size());
  struct pi_arc *arc = pi_alloc_touched(&thread->arena, arc_size());
  thread->overflow = pi_alloc_touched(&thread->arena, arc_size());
  if (!root || !arc || !thread->overflow)
    return false;
  root->arc = arc->context = arc;
  thread->overflow->context_hash = pi_scramble(UINT64_MAX);
  root->stack = UINTPTR_MAX;
  thread->top = thread->root = root;
  thread->arc_pool = thread->count_pool = (struct pi_pool){0};
  return true;
}

/* The arc to the same function on the chain that ends in `context`, if there is one. */
static struct pi_arc *earlier_arc(struct pi_arc *context, const struct pi_activity *activity) {
  if (!*activity->open_calls)
    return NULL;
  while (context && context->activity != activity)
    context = (struct pi_arc *)context->entry.owner;
  return context;
}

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

static struct pi_activity *activity_of(struct pi_thread *thread, const struct pi_site *site) {
  struct pi_activity *activity =
      pi_table_get(&thread->activities, &thread->arena, site->function, 0, sizeof *activity);
  if (activity && !activity->open_calls)
    activity->open_calls = take_from(&thread->count_pool, &thread->arena, sizeof(uint32_t));
  return activity && activity->open_calls ? activity : NULL;
}

static struct pi_arc *new_arc(struct pi_thread *thread, struct pi_arc *caller,
                              const struct pi_site *site) {
  struct pi_arena *arena = &thread->arena;
  struct pi_activity *activity = activity_of(thread, site);
  struct pi_arc *arc =
      take_from(&thread->arc_pool, arena, (arc_size() + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE);
  if (!activity || !arc || (pi_options.sample && !(arc->sample = pi_sample_new(arena))))
    return NULL;
  arc->entry = (struct pi_entry){
      .owner = caller, .key = (uintptr_t)site, .hash = caller->context_hash + site->hash};
  arc->activity = activity;
  arc->open_calls = activity->open_calls;
  arc->index = thread->arcs.count;
  struct pi_arc *shared = caller == thread->overflow ? caller : earlier_arc(caller, activity);
  arc->context = shared ? shared : arc;
  arc->context_hash = shared ? shared->context_hash : pi_own_context_hash(arc->entry.hash);
  return pi_table_add(&thread->arcs, arena, &arc->entry) ? arc : NULL;
}

struct pi_arc *pi_get_arc(struct pi_thread *thread, const struct pi_site *site) {
  struct pi_arc *arc = pi_find_arc(thread, site->hash);
  if (arc)
    return arc;
  if (thread->arcs.count < MOST_CALL_PATHS)
    return new_arc(thread, thread->top->arc->context, site);
  static bool said;
  if (pi_first_time(&said))
    pi_warn("a thread has more than %d call paths; the rest are summed under [other call paths]",
            MOST_CALL_PATHS);
  arc = pi_arc_with(thread, thread->overflow->context_hash + site->hash);
  return arc ? arc : new_arc(thread, thread->overflow, site);
}

void pi_keep_spare_frames(struct pi_thread *thread, struct pi_frame *first) {
  if (thread->spare_chain_count < MOST_SPARE_CHAINS) {
    first->caller = thread->spare_chains;
    thread->spare_chains = first;
    thread->spare_chain_count++;
    return;
  }
  struct pi_guard guard;
  pi_lock(&guard);
  first->caller = shared_chains;
  __atomic_store_n(&shared_chains, first, __ATOMIC_RELAXED);
  pi_unlock(&guard);
}

static struct pi_frame *take_spare_frames(struct pi_thread *thread) {
  struct pi_frame *first = thread->spare_chains;
  if (first) {
    thread->spare_chains = first->caller;
    thread->spare_chain_count--;
  } else if (__atomic_load_n(&shared_chains, __ATOMIC_RELAXED)) {
    struct pi_guard guard;
    pi_lock(&guard);
    if ((first = shared_chains))
      __atomic_store_n(&shared_chains, first->caller, __ATOMIC_RELAXED);
    pi_unlock(&guard);
  }
  return first;
}

static void link_frame(struct pi_frame *caller, struct pi_frame *frame) {
  frame->caller = caller;
  frame->depth = caller->depth + 1;
  frame->weight = 1;
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  caller->deeper = frame;
}

static bool add_frames(struct pi_thread *thread) {
  struct pi_frame *last = thread->top;
  struct pi_frame *spare = last->depth ? NULL : take_spare_frames(thread);
  if (spare) {
    link_frame(last, spare);
    return true;
  }
  size_t count = last->depth < MOST_NEW_FRAMES ? last->depth + FEWEST_NEW_FRAMES : MOST_NEW_FRAMES;
  char *memory = pi_alloc_touched(&thread->arena, count * frame_size());
  for (size_t i = 0; memory && i < count; i++, last = last->deeper)
    link_frame(last, (struct pi_frame *)(memory + i * frame_size()));
  return memory != NULL;
}

PI_COLD struct pi_arc *pi_prepare_call(struct pi_thread *thread, const struct pi_site *site,
                                       uintptr_t stack) {
  if (stack > thread->top->stack)
    pi_close_abandoned(thread, stack);
  struct pi_arc *arc = pi_find_arc(thread, site->hash);
  if (arc && thread->top->deeper)
    return arc;
  struct pi_pause pause;
  pi_pause(thread, &pause);
  arc = thread->top->deeper || add_frames(thread) ? pi_get_arc(thread, site) : NULL;
  if (!arc)
    pi_warn_out_of_memory();
  pi_resume(thread, &pause);
  return arc;
}

PI_COLD void pi_add_rare_duration(struct pi_thread *thread, struct pi_arc *arc, uint64_t elapsed,
                                  uint64_t weight) {
  struct pi_durations *durations = &arc->activity->durations;
  uint64_t duration = pi_duration(elapsed);
  bool allocates = pi_bucket_of(pi_bucket_scale, duration) - durations->first >= durations->count;
  struct pi_pause pause;
  if (allocates)
    pi_pause(thread, &pause);
  pi_durations_add(durations, &thread->arena, duration, weight);
  if (allocates)
    pi_resume(thread, &pause);
}

PI_COLD void pi_make_trace_room(struct pi_thread *thread) {
  struct pi_pause pause;
  pi_pause(thread, &pause);
  pi_trace_flush(thread, false);
  pi_resume(thread, &pause);
}
