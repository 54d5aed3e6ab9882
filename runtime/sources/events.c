#include "runtime/sources/events.h"

#include "common/events/access.h"
#include "common/events/library.h"
#include "common/events/names.h"
#include "common/events/planner.h"
#include "common/events/presets.h"
#include "runtime/base/guard.h"
#include "runtime/base/message.h"
#include "runtime/base/options.h"
#include "runtime/base/seccomp.h"
#include "runtime/base/valgrind.h"
#include "runtime/sources/simulated.h"

#include <string.h>

struct pi_event_plan pi_plan;

/* One of each list is counted by default. */
static const char *const defaults[] = {"PAPI_BR_CN,PAPI_BR_INS,PAPI_TOT_INS,PAPI_TOT_CYC",
                                       "PAPI_L2_DCM,PAPI_L2_TCM,PAPI_L2_LDM,perf::CACHE-MISSES"};

bool pi_may_map_rings(void) {
  return pi_options.read_method != PI_READ_SYSCALL;
}

/* Valgrind knows neither rdpmc nor arm64's counter registers, and raises SIGILL. */
bool pi_may_read_pmcs(void) {
  return pi_may_map_rings() && !pi_under_valgrind();
}

/* PAPI_read would use rdpmc too. */
static enum pi_plan_mode mode_for(const struct pi_options *options) {
  return options->read_method == PI_READ_PAPI && !pi_under_valgrind() ? PI_PLAN_PAPI
                                                                      : PI_PLAN_DIRECT;
}

/* Those of a list that need no PAPI, which takes milliseconds to start; all, if there are none. */
static const char *cheapest_of(const char *list, char cheap[PI_EVENT_NAME_SIZE]) {
  char name[PI_EVENT_NAME_SIZE], *end = cheap;
  for (const char *rest = list; pi_next_event_name(&rest, name);)
    if (pi_has_preset(name))
      end = stpcpy(stpcpy(end, name), ",");
  return end == cheap ? list : cheap;
}

void pi_load_event_libraries(const char *events) {
#ifdef PI_STATIC_RUNTIME
  (void)events;
#else
  struct pi_guard guard;
  pi_guard_begin(&guard);
  pi_keep_libraries_from_filter();
  struct pi_arena arena = {0};
  struct pi_options options = {.events = events};
  char list[PI_EVENT_NAME_SIZE];
  pi_options_parse(&options, &arena, NULL);
  bool is_simulated = pi_has_simulated_code() && pi_simulation_serves(options.events);
  if (options.events && !is_simulated)
    pi_plan_load_libraries(options.events, mode_for(&options));
  for (size_t i = 0; !options.events && !is_simulated && i < sizeof defaults / sizeof *defaults;
       i++)
    pi_plan_load_libraries(cheapest_of(defaults[i], list), mode_for(&options));
  pi_arena_release(&arena);
  pi_guard_end(&guard);
#endif
}

__attribute__((constructor)) static void load_libraries(void) {
  pi_load_event_libraries(NULL);
}

void pi_keep_libraries_from_filter(void) {
  pi_library_forbid(pi_confined() ? "the program's seccomp filter might kill it" : NULL);
}

/* Without perf_event, page faults cost a system call in each probe, and so are no default. */
static void plan_defaults(void) {
  int pmu_error = pi_pmu_error();
  if (pi_perf_is_refused(pmu_error)) {
    char reason[PI_REASON_SIZE];
    pi_explain_perf_error(pmu_error, NULL, reason);
    pi_warn("counting no events: %s. PAPIINSTR_EVENTS=page-faults,cs works without that", reason);
    return;
  }
  char list[PI_EVENT_NAME_SIZE];
  for (size_t i = 0; !pmu_error && i < sizeof defaults / sizeof *defaults; i++)
    pi_plan_add_first(&pi_plan, cheapest_of(defaults[i], list));
  bool has_hardware = pi_plan.event_count;
  if (!has_hardware)
    pi_plan_add_list(&pi_plan, "perf::PAGE-FAULTS", pi_warn_line);
  const char *why =
      pmu_error ? "no hardware counters here, so " : "no hardware counter is free, so ";
  if (pi_plan.event_count)
    pi_warn("%scounting %s%s%s; PAPIINSTR_EVENTS chooses others%s", has_hardware ? "" : why,
            pi_plan.events[0].name, pi_plan.event_count > 1 ? "," : "",
            pi_plan.event_count > 1 ? pi_plan.events[1].name : "",
            has_hardware ? "" : PI_OFFER_SIMULATION);
}

const struct pi_event_plan *pi_choose_events(void) {
  pi_keep_libraries_from_filter();
  pi_plan.mode = mode_for(&pi_options);
  if (pi_has_simulated_code())
    pi_plan_simulated(&pi_plan, pi_options.events);
  else if (pi_options.events)
    pi_plan_add_list(&pi_plan, pi_options.events, pi_warn_line);
  else
    plan_defaults();
  if (pi_terms_of_kind(&pi_plan, PI_TERM_HARDWARE) && pi_under_valgrind())
    pi_warn("under Valgrind, hardware events count its work along with the program's");
  if (pi_terms_of_kind(&pi_plan, PI_TERM_PAPI))
    pi_library_keep();
  pi_library_release();
  return &pi_plan;
}

const char *pi_counters_why_lost(const struct pi_event *event) {
  if (strncmp(event->name, "sde:::", strlen("sde:::")) == 0)
    return "the program had not registered it; check its spelling and letter case";
  if (!(event->terms &
        (pi_terms_of_kind(&pi_plan, PI_TERM_HARDWARE) | pi_terms_of_kind(&pi_plan, PI_TERM_PAPI))))
    return "a thread could not open or read it, or the program closed its file descriptor";
  return PI_WHY_OFF_THE_PMU ", or the program closed its file descriptor";
}
