#include "common/events/group.h"

#include <errno.h>
#include <linux/perf_event.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

static int open_event(struct perf_event_attr *attr, int thread, int cpu, int leader) {
  attr->size = sizeof *attr;
  return (int)syscall(SYS_perf_event_open, attr, thread, cpu, leader, PERF_FLAG_FD_CLOEXEC);
}

static struct perf_event_attr attributes(const struct pi_perf_code *code) {
  return (struct perf_event_attr){.type = code->type,
                                  .config = code->config,
                                  .config1 = code->config1,
                                  .config2 = code->config2,
                                  .exclude_user = code->exclude_user,
                                  .exclude_kernel = code->exclude_kernel,
                                  .exclude_hv = code->exclude_hv,
                                  .exclude_guest = code->exclude_guest};
}

static int open_member(const struct pi_term *term, enum pi_scope scope, int which, int leader) {
  struct perf_event_attr attr = attributes(&term->code);
  attr.read_format =
      PERF_FORMAT_GROUP | PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;
  attr.disabled = attr.pinned = leader < 0;
  attr.inherit = scope == PI_SCOPE_THREAD_TREE || scope == PI_SCOPE_NEXT_EXEC;
  attr.enable_on_exec = scope == PI_SCOPE_NEXT_EXEC && leader < 0;
#ifdef __aarch64__
  if (scope == PI_SCOPE_THIS_THREAD && term->kind == PI_TERM_HARDWARE)
    attr.config1 |= 2; /* asks for access from user space */
#endif
  return scope == PI_SCOPE_CPU ? open_event(&attr, -1, which, leader)
                               : open_event(&attr, which, -1, leader);
}

static void add_members(struct pi_group *group, const struct pi_event_plan *plan, uint32_t terms,
                        enum pi_scope scope, int which) {
  for (; terms; terms &= terms - 1) {
    unsigned term = (unsigned)__builtin_ctz(terms);
    int leader = group->size ? group->members[0].number : -1;
    int number = open_member(&plan->terms[term], scope, which, leader);
    if (number < 0) {
      group->error = group->error ? group->error : errno;
      continue;
    }
    group->term_of[group->size] = (uint8_t)term;
    group->members[group->size++] = pi_perf_fd_of(number);
    group->terms |= 1U << term;
  }
}

void pi_group_open(struct pi_group *group, const struct pi_event_plan *plan, uint32_t terms,
                   enum pi_scope scope, int which) {
  *group = (struct pi_group){0};
  /* A hardware leader spares the kernel from moving the group between contexts. */
  uint32_t hardware = pi_terms_of_kind(plan, PI_TERM_HARDWARE);
  add_members(group, plan, terms & hardware, scope, which);
  add_members(group, plan, terms & ~hardware, scope, which);
}

void pi_group_enable(const struct pi_group *group) {
  if (group->size)
    ioctl(group->members[0].number, PERF_EVENT_IOC_ENABLE, 0);
}

/* ECHILD lasts while an exiting thread takes its inherited copy of the group apart. A pinned group
 * that could not be scheduled reads as end of file. */
static bool read_leader(int number, void *reading, size_t size) {
  long result = syscall(SYS_read, number, reading, size);
  for (int tries = 0; result < 0 && errno == ECHILD && tries < 10000; tries++) {
    sched_yield();
    result = syscall(SYS_read, number, reading, size);
  }
  return result > 0;
}

bool pi_group_read(const struct pi_group *group, uint32_t wanted, uint64_t *totals) {
  struct {
    uint64_t size, enabled_ns, running_ns, values[PI_MAX_TERMS];
  } reading;
  if (!pi_perf_fd_is_ours(&group->members[0]) ||
      !read_leader(group->members[0].number, &reading, sizeof reading) ||
      reading.size != group->size)
    return false;
  /* On a hybrid CPU the group is merely idle while the thread is on the other kind of core. */
  if (reading.running_ns < reading.enabled_ns - reading.enabled_ns / 1024)
    return false;
  for (unsigned i = 0; i < group->size; i++)
    if (wanted >> group->term_of[i] & 1)
      totals[group->term_of[i]] = reading.values[i];
  return true;
}

void pi_group_close(struct pi_group *group) {
  while (group->size)
    pi_perf_fd_close(&group->members[--group->size]);
  group->terms = 0;
}

int pi_open_ring_event(const struct pi_term *term, unsigned *shift) {
  /* Every record is a bare 8-byte header: one for a fault, two (out and in) for a switch. */
  struct perf_event_attr attr = attributes(&term->code);
  if (term->kind == PI_TERM_SWITCHES) {
    attr.config = PERF_COUNT_SW_DUMMY;
    attr.context_switch = attr.exclude_kernel = attr.exclude_hv = 1;
  } else {
    attr.sample_period = 1;
  }
  *shift = term->kind == PI_TERM_SWITCHES ? 4 : 3;
  return open_event(&attr, 0, -1, -1);
}

int pi_pmu_error(void) {
  struct perf_event_attr attr = {.type = PERF_TYPE_HARDWARE,
                                 .config = PERF_COUNT_HW_CPU_CYCLES,
                                 .disabled = 1,
                                 .exclude_kernel = 1,
                                 .exclude_hv = 1,
                                 .exclude_guest = 1};
  int number = open_event(&attr, 0, -1, -1);
  if (number < 0)
    return errno;
  pi_close_descriptor(number);
  return 0;
}

static void explain_refusal(const struct pi_term *term, char reason[PI_REASON_SIZE]) {
  bool in_kernel = term && !term->code.exclude_kernel && term->kind != PI_TERM_SWITCHES;
  long level = pi_read_number("/proc/sys/kernel/perf_event_paranoid", 2);
  long needed = in_kernel ? 1 : 2;
  if (level > needed)
    snprintf(reason, PI_REASON_SIZE,
             "kernel.perf_event_paranoid is %ld, which forbids %s; run `sudo sysctl "
             "kernel.perf_event_paranoid=%ld`",
             level, in_kernel ? "counting in kernel mode" : "counting", needed);
  else
    snprintf(reason, PI_REASON_SIZE,
             "a security policy forbids perf_event_open; start a container with `--cap-add "
             "PERFMON`");
}

static bool means_unsupported(int error) {
  return error == ENOENT || error == ENODEV || error == EOPNOTSUPP || error == EINVAL;
}

static const char *fixed_explanation(int error, const struct pi_term *term) {
  if (error == EMFILE || error == ENFILE)
    return "no file descriptor is free; raise `ulimit -n`";
  if (error == ENOSYS)
    return "this kernel or sandbox has no perf_event_open";
  if (error == EBUSY)
    return "no counter is free; stop other profilers, and on a hybrid CPU keep the program on one "
           "kind of core with taskset";
  if (error == ENODATA)
    return "it opens but stays at zero, as on an emulated PMU" PI_SEE_EVENTS;
  if (!means_unsupported(error))
    return strerrordesc_np(error);
  if ((!term || term->kind == PI_TERM_HARDWARE) && means_unsupported(pi_pmu_error()))
    return "this machine has no PMU (in a virtual machine, turn on the virtual PMU); software "
           "events such as perf::PAGE-FAULTS do count";
  return "this CPU or kernel cannot count it for a thread" PI_SEE_EVENTS;
}

void pi_explain_perf_error(int error, const struct pi_term *term, char reason[PI_REASON_SIZE]) {
  if (error == EACCES || error == EPERM)
    explain_refusal(term, reason);
  else
    snprintf(reason, PI_REASON_SIZE, "%s", fixed_explanation(error, term));
}
