/* Terms as perf_event groups: one for each kind of core, and one for software events. A term is the
 * sum over its groups, and has a figure only if they covered all of the time between them. Nothing
 * is scaled. No function here allocates. */
#ifndef PAPIINSTR_COMMON_EVENTS_GROUP_H
#define PAPIINSTR_COMMON_EVENTS_GROUP_H

#include "common/events/fds.h"
#include "common/events/plan.h"

/* The first is pinned, so it takes the counters first and is known to have failed once it loses
 * them. The others give way: a pinned copy in a child would stop unseen. */
enum pi_scope {
  PI_SCOPE_THIS_THREAD,
  PI_SCOPE_THREAD_TREE, /* thread `which`, and the threads and processes that it starts later */
  PI_SCOPE_NEXT_EXEC,   /* the calling thread's later children, from their exec on */
  PI_SCOPE_CPU,         /* everything on CPU `which` */
};

enum {
  PI_SOFTWARE_GROUP = PI_MAX_CORE_KINDS,
  PI_MAX_GROUPS
};

struct pi_group {
  unsigned size;
  uint32_t terms; /* a bit for each member */
  uint8_t term_of[PI_MAX_TERMS];
  struct pi_perf_fd members[PI_MAX_TERMS]; /* the leader first */
};

struct pi_groups {
  enum pi_scope scope;
  uint32_t terms; /* a bit for each that opened wherever it has a code */
  int error;      /* the errno of the first that did not */
  struct pi_group each[PI_MAX_GROUPS];
};

/* Opens as many of `terms` as it can, not yet counting. */
void pi_groups_open(struct pi_groups *groups, const struct pi_event_plan *plan, uint32_t terms,
                    enum pi_scope scope, int which);
void pi_groups_enable(const struct pi_groups *groups);
/* Stores the totals of those of `wanted` that have counted throughout, and returns a bit for each.
 * Two system calls for each group that has one of them. */
uint32_t pi_groups_read(const struct pi_groups *groups, uint32_t wanted, uint64_t *totals);
void pi_groups_close(struct pi_groups *groups);

/* Whether that much running time is all of the time. */
bool pi_ran_throughout(enum pi_scope scope, uint64_t enabled_ns, uint64_t running_ns);

/* Opens an event of the calling thread that appends 1 << `shift` bytes to its ring for each fault
 * or context switch. It needs no privilege. Returns the fd, or -1 and sets errno. */
int pi_open_ring_event(const struct pi_term *term, unsigned *shift);

#endif
