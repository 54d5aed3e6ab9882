#include "runtime/record/frames.h"

#include "runtime/base/lock.h"

enum {
  FEWEST_NEW_FRAMES = 4,
  MOST_NEW_FRAMES = 256,
  /* Fibers may start on one thread and end on another, so the surplus is shared. */
  MOST_SPARE_STACKS = 64,
};

/* Guarded by the lock, but it may be tested for null without. Linked through `caller`. */
static struct pi_frame *shared_stacks;

static size_t frame_size(void) {
  return sizeof(struct pi_frame) + sizeof(uint64_t) * (pi_measuring.width + pi_measure_count());
}

bool pi_make_root(struct pi_thread *thread) {
  struct pi_frame *root = pi_alloc_touched(&thread->arena, frame_size());
  struct pi_callpath *callpath = pi_alloc_touched(&thread->arena, pi_callpath_size());
  thread->overflow = pi_alloc_touched(&thread->arena, pi_callpath_size());
  if (!root || !callpath || !thread->overflow)
    return false;
  root->callpath = callpath->folded_into = callpath;
  thread->overflow->callee_hash = pi_scramble(UINT64_MAX);
  root->stack = UINTPTR_MAX;
  thread->top = thread->root = root;
  return true;
}

void pi_keep_spare_frames(struct pi_thread *thread, struct pi_frame *first) {
  if (thread->spare_stack_count < MOST_SPARE_STACKS) {
    first->caller = thread->spare_stacks;
    thread->spare_stacks = first;
    thread->spare_stack_count++;
    return;
  }
  struct pi_guard guard;
  pi_lock(&guard);
  first->caller = shared_stacks;
  __atomic_store_n(&shared_stacks, first, __ATOMIC_RELAXED);
  pi_unlock(&guard);
}

static struct pi_frame *take_spare_frames(struct pi_thread *thread) {
  struct pi_frame *first = thread->spare_stacks;
  if (first) {
    thread->spare_stacks = first->caller;
    thread->spare_stack_count--;
  } else if (__atomic_load_n(&shared_stacks, __ATOMIC_RELAXED)) {
    struct pi_guard guard;
    pi_lock(&guard);
    if ((first = shared_stacks))
      __atomic_store_n(&shared_stacks, first->caller, __ATOMIC_RELAXED);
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

bool pi_add_frames(struct pi_thread *thread) {
  PI_CHECK(pi_is_claimed(thread) && !thread->top->deeper);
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
