/* Linux's hardware events, in the small: groups, fixed and general counters, pinned and flexible
 * scheduling, inheritance, several kinds of core, topdown and uncore events, and the mmap page.
 * Counts and time move only when they are told to, so every figure is exact. */
#ifndef PAPIINSTR_TESTSUITE_LIB_MOCK_PMU_PMU_H
#define PAPIINSTR_TESTSUITE_LIB_MOCK_PMU_PMU_H

#include <linux/perf_event.h>
#include <stdbool.h>
#include <stdint.h>

enum {
  MOST_KINDS = 2,
  FIRST_UNCORE_TYPE = 20,
};

struct machine {
  unsigned kind_count;
  struct kind {
    unsigned type, general, fixed;
  } kinds[MOST_KINDS]; /* CPU 0 is of the first kind, and the others of the last */
  long read_cost;      /* what each read adds to every running counter */
  long watchdog;       /* the NMI watchdog holds a counter of cycles */
  long weigh;    /* a step adds the event's code, not 1, so that a count shows what was opened */
  long wander;   /* a thread changes its kind of core just before some of its rdpmc */
  long from_top; /* general counters are handed out from the highest down */
  long no_rdpmc, occupied;
  long opens, reservations; /* how often an event was opened, and how often it was the only one */
};

extern struct machine machine;

struct task {
  int id;
  unsigned kind;
  const struct task *parent;
  uint64_t born, last_exec; /* in the order of `sequence` */
};

extern uint64_t sequence;

struct event {
  struct event *next, *leader;
  struct perf_event_attr attr;
  int task, cpu;
  unsigned kind;
  uint64_t born, count, enabled_ns, running_ns;
  bool enabled, failed, running;
  uint32_t index; /* while it is running */
  struct perf_event_mmap_page *page;
};

/* The caller has filled in attr, task, cpu, leader and page. Returns 0 or an errno. */
int pmu_add(struct event *event);
void pmu_remove(struct event *event);

void pmu_advance(const struct task *task, uint64_t steps);
/* Returns the number of words, which is 0 for a pinned group that has failed. */
unsigned pmu_read(const struct task *task, const struct event *leader, uint64_t *words);
/* False if the instruction faults. */
bool pmu_rdpmc(struct task *task, uint32_t counter, uint64_t *value);

#endif
