/* Terms as one pinned perf_event group: all of them count all the time, or the group is known to
 * have failed. Nothing is multiplexed or scaled. No function here allocates. */
#ifndef PAPIINSTR_COMMON_EVENTS_GROUP_H
#define PAPIINSTR_COMMON_EVENTS_GROUP_H

#include "common/events/descriptors.h"
#include "common/events/plan.h"

enum pi_scope {
  PI_SCOPE_THIS_THREAD,
  PI_SCOPE_THREAD_TREE, /* thread `which`, and the threads and processes that it starts later */
  PI_SCOPE_NEXT_EXEC,   /* the calling thread's later children, from their exec on */
  PI_SCOPE_CPU,         /* everything on CPU `which` */
};

struct pi_group {
  unsigned size;
  uint32_t terms; /* a bit for each member */
  int error;      /* the errno of the first term that did not open */
  uint8_t term_of[PI_MAX_TERMS];
  struct pi_perf_fd members[PI_MAX_TERMS]; /* the leader first */
};

/* Opens as many of `terms` as it can, not yet counting. */
void pi_group_open(struct pi_group *group, const struct pi_event_plan *plan, uint32_t terms,
                   enum pi_scope scope, int which);
void pi_group_enable(const struct pi_group *group);
/* Stores the totals of those members that are in `wanted`. False, and nothing stored, if the
 * descriptor is lost or the group was ever off the PMU. Two system calls. */
bool pi_group_read(const struct pi_group *group, uint32_t wanted, uint64_t *totals);
void pi_group_close(struct pi_group *group);

/* Opens an event of the calling thread that appends 1 << `shift` bytes to its ring for each fault
 * or context switch. It needs no privilege. Returns the descriptor, or -1 and sets errno. */
int pi_open_ring_event(const struct pi_term *term, unsigned *shift);

/* 0 if this process may count on a hardware PMU, else an errno. */
int pi_pmu_error(void);

/* The cause of, and cure for, an errno from any of the above. `term` may be null. */
void pi_explain_perf_error(int error, const struct pi_term *term, char reason[PI_REASON_SIZE]);

#endif
