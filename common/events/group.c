#include "common/events/group.h"

#include "common/events/topdown.h"

#include <errno.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
  /* The kernel stamps enabled and running time in separate steps. */
  STAMP_SLACK_NS = 10000,
  READ_TRIES = 10000,
};

static struct perf_event_attr attributes_of(const struct pi_perf_code *code) {
  return (struct perf_event_attr){.type = code->type,
                                  .config = code->config,
                                  .config1 = code->config1,
                                  .config2 = code->config2,
                                  .exclude_user = code->exclude_user,
                                  .exclude_kernel = code->exclude_kernel,
                                  .exclude_hv = code->exclude_hv,
                                  .exclude_guest = code->exclude_guest};
}

static int open_member(const struct pi_term *term, unsigned index, enum pi_scope scope, int which,
                       int leader) {
  struct perf_event_attr attr = attributes_of(&term->codes[index % PI_SOFTWARE_GROUP]);
  attr.read_format =
      PERF_FORMAT_GROUP | PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;
  attr.disabled = leader < 0;
  attr.pinned = scope == PI_SCOPE_THIS_THREAD && leader < 0;
  attr.inherit = scope == PI_SCOPE_THREAD_TREE || scope == PI_SCOPE_NEXT_EXEC;
  attr.enable_on_exec = scope == PI_SCOPE_NEXT_EXEC && leader < 0;
#ifdef __aarch64__
  if (scope == PI_SCOPE_THIS_THREAD && term->kind == PI_TERM_HARDWARE)
    attr.config1 |= 2; /* asks for access from user space */
#endif
  return scope == PI_SCOPE_CPU ? pi_perf_open(&attr, -1, which, leader)
                               : pi_perf_open(&attr, which, -1, leader);
}

/* A bit for each group that the term belongs in. */
static unsigned groups_of(const struct pi_term *term, enum pi_scope scope, int which) {
  if (term->kind != PI_TERM_HARDWARE)
    return 1U << PI_SOFTWARE_GROUP;
  const struct pi_cpu *cpu = pi_cpu();
  if (scope == PI_SCOPE_CPU && cpu->kind_count > 1)
    for (unsigned kind = 0; kind < cpu->kind_count; kind++)
      if (CPU_ISSET((unsigned)which, &cpu->kinds[kind].cpus))
        return term->core_kinds & 1U << kind;
  return term->core_kinds;
}

static int add_term(struct pi_groups *groups, const struct pi_term *term, unsigned term_index,
                    int which) {
  unsigned left = groups_of(term, groups->scope, which);
  if (!left)
    return ENOENT;
  for (; left; left &= left - 1) {
    unsigned index = (unsigned)__builtin_ctz(left);
    struct pi_group *group = &groups->each[index];
    int leader = group->size ? group->members[0].number : -1;
    int number = open_member(term, index, groups->scope, which, leader);
    if (number < 0)
      return errno;
    group->term_of[group->size] = (uint8_t)term_index;
    group->members[group->size++] = pi_perf_fd_of(number);
    group->terms |= 1U << term_index;
  }
  groups->terms |= 1U << term_index;
  return 0;
}

void pi_groups_open(struct pi_groups *groups, const struct pi_event_plan *plan, uint32_t terms,
                    enum pi_scope scope, int which) {
  *groups = (struct pi_groups){.scope = scope};
  uint32_t leaders = 0;
  for (unsigned term = 0; term < plan->term_count; term++)
    leaders |= (uint32_t)pi_is_topdown_slots(&plan->terms[term]) << term;
  while (terms) {
    unsigned term = (unsigned)__builtin_ctz(terms & leaders ? terms & leaders : terms);
    int error = add_term(groups, &plan->terms[term], term, which);
    groups->error = groups->error ? groups->error : error;
    terms &= ~(1U << term);
  }
}

void pi_groups_enable(const struct pi_groups *groups) {
  for (const struct pi_group *group = groups->each; group < groups->each + PI_MAX_GROUPS; group++)
    if (group->size)
      ioctl(group->members[0].number, PERF_EVENT_IOC_ENABLE, 0);
}

struct reading {
  uint64_t size, enabled_ns, running_ns, values[PI_MAX_TERMS];
};

/* ECHILD lasts while an exiting thread takes its inherited copy of the group apart. A pinned group
 * that could not be scheduled reads as end of file. */
static bool read_group(const struct pi_group *group, struct reading *reading) {
  if (!pi_perf_fd_is_ours(&group->members[0]))
    return false;
  long result = syscall(SYS_read, group->members[0].number, reading, sizeof *reading);
  for (int tries = 0; result < 0 && errno == ECHILD && tries < READ_TRIES; tries++) {
    sched_yield();
    result = syscall(SYS_read, group->members[0].number, reading, sizeof *reading);
  }
  return result > 0 && reading->size == group->size;
}

/* Each thread of a tree brings its own slack. */
bool pi_ran_throughout(enum pi_scope scope, uint64_t enabled_ns, uint64_t running_ns) {
  uint64_t slack = STAMP_SLACK_NS + (scope == PI_SCOPE_THIS_THREAD ? 0 : enabled_ns / 1024);
  return running_ns + (running_ns ? slack : 0) >= enabled_ns;
}

/* Groups are read in the reverse of the order in which they were enabled. The time of the first
 * that is read then lies within that of the others, and is the time to be covered. */
uint32_t pi_groups_read(const struct pi_groups *groups, uint32_t wanted, uint64_t *totals) {
  /* Not cleared at once: memset's instructions vary with the stack's alignment. */
  struct sum {
    uint64_t enabled_ns, running_ns, value;
  } sums[PI_MAX_TERMS];
  uint32_t seen = 0;
  wanted &= groups->terms;
  for (unsigned index = PI_MAX_GROUPS; index--;) {
    const struct pi_group *group = &groups->each[index];
    struct reading reading;
    if (!(group->terms & wanted) || !read_group(group, &reading)) {
      wanted &= ~group->terms;
      continue;
    }
    for (unsigned i = 0; i < group->size; i++) {
      unsigned term = group->term_of[i];
      if (!(seen >> term & 1))
        sums[term] = (struct sum){.enabled_ns = reading.enabled_ns};
      sums[term].running_ns += reading.running_ns;
      sums[term].value += reading.values[i];
    }
    seen |= group->terms;
  }
  for (uint32_t left = wanted & seen; left; left &= left - 1) {
    unsigned term = (unsigned)__builtin_ctz(left);
    if (pi_ran_throughout(groups->scope, sums[term].enabled_ns, sums[term].running_ns))
      totals[term] = sums[term].value;
    else
      wanted &= ~(1U << term);
  }
  return wanted;
}

void pi_groups_close(struct pi_groups *groups) {
  for (struct pi_group *group = groups->each; group < groups->each + PI_MAX_GROUPS; group++) {
    while (group->size)
      pi_perf_fd_close(&group->members[--group->size]);
    group->terms = 0;
  }
  groups->terms = 0;
}

int pi_open_ring_event(const struct pi_term *term, unsigned *shift) {
  /* Every record is a bare 8-byte header: one for a fault, two (out and in) for a switch. */
  struct perf_event_attr attr = attributes_of(term->codes);
  if (term->kind == PI_TERM_SWITCHES) {
    attr.config = PERF_COUNT_SW_DUMMY;
    attr.context_switch = attr.exclude_kernel = attr.exclude_hv = 1;
  } else {
    attr.sample_period = 1;
  }
  *shift = term->kind == PI_TERM_SWITCHES ? 4 : 3;
  return pi_perf_open(&attr, 0, -1, -1);
}
