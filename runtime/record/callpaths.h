/* A thread's call paths, made as the program first takes them. */
#ifndef PAPIINSTR_RUNTIME_RECORD_CALLPATHS_H
#define PAPIINSTR_RUNTIME_RECORD_CALLPATHS_H

#include "runtime/record/thread.h"

PI_INLINE struct pi_callpath *pi_callpath_with(struct pi_thread *thread, uint64_t hash) {
  return pi_table_search(&thread->callpaths, hash, NULL, 0);
}

/* The call path from the top frame to a site, or null. */
PI_INLINE struct pi_callpath *pi_find_callpath(struct pi_thread *thread, uint64_t site_hash) {
  return pi_callpath_with(thread, thread->top->callee_hash + site_hash);
}

/* The same, made if need be. Null if memory ran out. The thread is claimed, and may then change
 * it. */
struct pi_callpath *pi_get_callpath(struct pi_thread *thread, const struct pi_site *site);
/* The same from `caller`, which is folded into no other. */
struct pi_callpath *pi_get_callpath_under(struct pi_thread *thread, struct pi_callpath *caller,
                                          const struct pi_site *site);

/* The call path with this callee_hash that is folded into no other, or null. */
struct pi_callpath *pi_callpath_with_callees(struct pi_thread *thread, uint64_t callee_hash);
/* The call path under which a call from the top frame stands. */
struct pi_callpath *pi_owner_of_callees(struct pi_thread *thread);

/* Works out each function's open calls from the frames, after a probe was cut short. */
void pi_recount_open_calls(struct pi_thread *thread);

#endif
