#include "common/events/access.h"

#include "common/events/fds.h"
#include "common/events/sysfs.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

/* The event is never enabled, and its mapping keeps it open for good. When the last hardware event
 * closes, an x86 kernel frees every CPU's sampling buffers, only to allocate them for the next. */
int pi_pmu_error(void) {
  static bool is_open;
  struct perf_event_attr attr = {.type = PERF_TYPE_HARDWARE,
                                 .config = PERF_COUNT_HW_CPU_CYCLES,
                                 .disabled = 1,
                                 .exclude_kernel = 1,
                                 .exclude_hv = 1,
                                 .exclude_guest = 1};
  if (is_open)
    return 0;
  int number = pi_perf_open(&attr, 0, -1, -1);
  if (number < 0)
    return errno;
  is_open = mmap(NULL, 1, PROT_READ, MAP_SHARED, number, 0) != MAP_FAILED;
  pi_close_fd(number);
  return 0;
}

bool pi_perf_is_refused(int error) {
  return error == EACCES || error == EPERM || error == ENOSYS;
}

static void explain_refusal(const struct pi_term *term, char reason[PI_REASON_SIZE]) {
  bool in_kernel = term && !term->codes->exclude_kernel && term->kind != PI_TERM_SWITCHES;
  long level = pi_read_number("/proc/sys/kernel/perf_event_paranoid", 2);
  long needed = in_kernel ? 1 : 2;
  const char *offer = !term || term->kind == PI_TERM_HARDWARE ? PI_OFFER_SIMULATION : "";
  if (level > needed)
    snprintf(reason, PI_REASON_SIZE,
             "kernel.perf_event_paranoid is %ld, which forbids %s; run `sudo sysctl "
             "kernel.perf_event_paranoid=%ld`%s",
             level, in_kernel ? "counting in kernel mode" : "counting", needed, offer);
  else
    snprintf(reason, PI_REASON_SIZE,
             "a security policy forbids perf_event_open; start a container with `--cap-add "
             "PERFMON`%s",
             offer);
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
    return "no counter is free; stop other profilers";
  if (error == ENODATA)
    return "it opens but stays at zero, as on an emulated PMU" PI_SEE_EVENTS;
  if (!means_unsupported(error))
    return strerrordesc_np(error);
  if ((!term || term->kind == PI_TERM_HARDWARE) && means_unsupported(pi_pmu_error()))
    return "this machine has no PMU (in a virtual machine, turn on the virtual PMU); software "
           "events such as perf::PAGE-FAULTS do count" PI_OFFER_SIMULATION;
  if (term && __builtin_popcount(term->core_kinds) > 1)
    return "not every kind of core in this CPU can count it" PI_SEE_EVENTS;
  return "this CPU or kernel cannot count it for a thread" PI_SEE_EVENTS;
}

void pi_explain_perf_error(int error, const struct pi_term *term, char reason[PI_REASON_SIZE]) {
  if (error == EACCES || error == EPERM)
    explain_refusal(term, reason);
  else
    snprintf(reason, PI_REASON_SIZE, "%s", fixed_explanation(error, term));
}

const char *pi_user_access_cure(void) {
  bool is_off = pi_read_number("/proc/sys/kernel/perf_user_access", 1) == 0;
  return is_off && pi_cpu()->kind_count == 1 ? "`sudo sysctl kernel.perf_user_access=1`" : NULL;
}
