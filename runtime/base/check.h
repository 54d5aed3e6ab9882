/* The checked build (make CHECKED=1) asserts the runtime's invariants and counts every figure that
 * it has to clamp. The ordinary build has no code for either. */
#ifndef PAPIINSTR_RUNTIME_BASE_CHECK_H
#define PAPIINSTR_RUNTIME_BASE_CHECK_H

#include "runtime/base/fork_page.h"

#include <stdbool.h>

#ifdef PI_CHECKED
#define PI_IS_CHECKED true
#else
#define PI_IS_CHECKED false
#endif

__attribute__((cold, noreturn)) void pi_check_failed(const char *condition, const char *place);

#define PI_QUOTED_LINE(line) #line
#define PI_PLACE(line) __FILE__ ":" PI_QUOTED_LINE(line)
#define PI_CHECK(condition)                                                                        \
  (PI_IS_CHECKED && !(condition) ? pi_check_failed(#condition, PI_PLACE(__LINE__)) : (void)0)

enum pi_clamp {
  PI_CLAMP_DURATION, /* one call's time, raised to zero */
  PI_CLAMP_TIME,     /* a total of time, raised to zero or to what it includes */
  PI_CLAMP_EVENT,    /* the same for an event that has an estimate in it */
  PI_CLAMP_EXACT,    /* the same for one that has none, which only a fault can cause */
  PI_CLAMP_COUNT,    /* a node's or an edge's count, raised to zero */
  PI_CLAMP_KINDS
};

_Static_assert(PI_CLAMP_KINDS <= sizeof pi_fork_page.clamps / sizeof(uint64_t), "room for all");

PI_SHARED const char *const pi_clamp_names[PI_CLAMP_KINDS];

/* Returns `clamps`, so that it can stand for the condition. */
PI_INLINE bool pi_clamped(bool clamps, enum pi_clamp kind) {
  if (PI_IS_CHECKED && clamps)
    __atomic_fetch_add(&pi_fork_page.clamps[kind], 1, __ATOMIC_RELAXED);
  return clamps;
}

#endif
