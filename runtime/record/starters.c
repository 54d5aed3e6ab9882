#include "runtime/record/starters.h"

#include "runtime/record/callpaths.h"
#include "runtime/record/claim.h"
#include "runtime/record/thread_numbers.h"

uintptr_t pi_find_starter(void) {
  struct pi_thread *thread = pi_self->root ? pi_claim(PI_STACK_HERE()) : NULL;
  if (!thread)
    return 0;
  const struct pi_callpath *starter = pi_owner_of_callees(thread);
  pi_release(thread);
  return (uintptr_t)starter;
}

/* Hashes are the same on all threads. What is read of `other` never changes, and is never freed. */
static struct pi_callpath *own_copy(struct pi_thread *thread, const struct pi_callpath *other) {
  return pi_callpath_with_callees(thread, other->callee_hash);
}

/* False if memory ran out, or the thread has all the call paths that it may have. */
static PI_COLD bool copy_callpath(struct pi_thread *thread, const struct pi_callpath *starter) {
  struct pi_overhead overhead;
  pi_overhead_begin(thread, &overhead);
  bool has_room = true;
  while (has_room && !own_copy(thread, starter)) {
    const struct pi_callpath *missing = starter;
    while (!own_copy(thread, missing->entry.owner))
      missing = missing->entry.owner;
    pi_get_callpath_under(thread, own_copy(thread, missing->entry.owner),
                          pi_callpath_site(missing));
    has_room = own_copy(thread, missing) != NULL;
  }
  pi_overhead_end(thread, &overhead);
  return has_room;
}

/* The thread that starts a region writes beside its call path's hash, so reading that would be a
 * cache miss in every region. Each thread remembers the hashes instead. */
enum {
  KNOWN_STARTER_BITS = 8
};

static _Thread_local struct known_starter {
  const struct pi_callpath *callpath;
  uint64_t callee_hash;
} * known_starters;

static PI_COLD void make_room_for_starters(struct pi_thread *thread) {
  struct pi_overhead overhead;
  pi_overhead_begin(thread, &overhead);
  known_starters = pi_alloc_touched(&thread->arena, sizeof *known_starters << KNOWN_STARTER_BITS);
  pi_overhead_end(thread, &overhead);
}

static uint64_t callee_hash_of(struct pi_thread *thread, const struct pi_callpath *starter) {
  if (PI_UNLIKELY(!known_starters))
    make_room_for_starters(thread);
  if (!known_starters)
    return starter->callee_hash;
  struct known_starter *known =
      &known_starters[pi_hash_number((uintptr_t)starter) >> (64 - KNOWN_STARTER_BITS)];
  if (known->callpath != starter)
    *known = (struct known_starter){starter, starter->callee_hash};
  return known->callee_hash;
}

void pi_borrow_starter(struct pi_borrowing *borrowing) {
  const struct pi_callpath *starter = (const struct pi_callpath *)borrowing->starter;
  if (borrowing->place_in_team)
    pi_place_in_team = borrowing->place_in_team;
  struct pi_thread *thread = starter ? pi_claim(PI_STACK_HERE()) : NULL;
  borrowing->frame = NULL;
  if (!thread)
    return;
  struct pi_frame *top = thread->top;
  uint64_t hash = callee_hash_of(thread, starter);
  if (top->callee_hash != hash &&
      (pi_callpath_with_callees(thread, hash) || copy_callpath(thread, starter))) {
    thread->has_borrowed = true;
    borrowing->frame = top;
    borrowing->own_hash = top->callee_hash;
    borrowing->starter = top->callee_hash = hash; /* for pi_return_starter */
  }
  pi_release(thread);
}

/* After a fork or a switch of fibers the frame has been opened anew, and has its own hash. */
void pi_return_starter(const struct pi_borrowing *borrowing) {
  struct pi_frame *frame = borrowing->frame;
  if (frame && frame->callee_hash == borrowing->starter)
    frame->callee_hash = borrowing->own_hash;
}
