#include "common/events/planner.h"

#include "common/events/access.h"
#include "common/events/library.h"
#include "common/events/names.h"
#include "common/events/resolve.h"
#include "common/events/trial.h"
#include "common/events/usage.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

/* Events share their terms. Returns PI_MAX_TERMS if there is no room. */
static unsigned intern_term(struct pi_event_plan *plan, const struct pi_term *term) {
  unsigned index = 0;
  while (index < plan->term_count && !pi_same_term(&plan->terms[index], term))
    index++;
  if (index == plan->term_count && index < PI_MAX_TERMS)
    plan->terms[plan->term_count++] = *term;
  return index;
}

/* Fills the slot after the plan's last event. */
static bool draft_event(struct pi_event_plan *plan, const struct pi_resolution *resolution) {
  if (plan->event_count == PI_MAX_EVENTS)
    return false;
  struct pi_event *event = &plan->events[plan->event_count];
  *event = (struct pi_event){.reader = resolution->is_cpu_time ? "clock" : "read(2)",
                             .is_cpu_time = resolution->is_cpu_time,
                             .formula = resolution->formula};
  stpcpy(event->name, resolution->name);
  unsigned index_of[PI_MAX_TERMS] = {0};
  for (unsigned i = 0; i < resolution->term_count; i++) {
    index_of[i] = intern_term(plan, &resolution->terms[i]);
    if (index_of[i] == PI_MAX_TERMS)
      return false;
    event->terms |= 1U << index_of[i];
  }
  for (unsigned i = 0; i < event->formula.length; i++)
    if (event->formula.steps[i].operation == PI_STEP_TERM)
      event->formula.steps[i].operand = index_of[event->formula.steps[i].operand];
  return true;
}

static void explain(int error, const struct pi_term *term, char *reason) {
  if (error > 0)
    pi_explain_perf_error(error, term, reason);
  else if (error == PAPI_EPERM)
    pi_explain_perf_error(EACCES, term, reason);
  else
    snprintf(reason, PI_REASON_SIZE, "PAPI cannot start it (%s)" PI_SEE_EVENTS,
             pi_papi()->strerror(error));
}

/* Tries the drafted event beside its rivals for counters and, if that fails, alone. */
static enum pi_verdict judge(struct pi_event_plan *plan, bool never_zero, char *reason) {
  uint32_t own = plan->events[plan->event_count].terms;
  if (!own)
    return PI_EVENT_ADDED;
  uint32_t moving = never_zero ? own : 0;
  struct pi_term *first = &plan->terms[__builtin_ctz(own)];
  uint32_t all = own;
  if (first->kind == PI_TERM_HARDWARE || first->kind == PI_TERM_PAPI)
    all |= pi_terms_of_kind(plan, first->kind);
  int error = pi_try_terms(plan, all, moving);
  if (!error)
    return PI_EVENT_ADDED;
  if (all != own)
    error = pi_try_terms(plan, own, moving);
  if (pi_perf_is_refused(error) && own == (own & -own) && pi_usage_has(first)) {
    first->kind = PI_TERM_USAGE;
    return PI_EVENT_ADDED;
  }
  if (error) {
    explain(error, first, reason);
    return PI_EVENT_UNUSABLE;
  }
  stpcpy(reason, "no counter is left for it beside the events before it; count it in another run, "
                 "or use `papiinstr run --replay`");
  return PI_EVENT_SURPLUS;
}

static bool find_event(const struct pi_event_plan *plan, const char *name, unsigned *event) {
  for (*event = 0; *event < plan->event_count; ++*event)
    if (strcmp(plan->events[*event].name, name) == 0)
      return true;
  return false;
}

static enum pi_verdict admit(struct pi_event_plan *plan, const struct pi_resolution *resolution,
                             char *reason) {
  unsigned old_term_count = plan->term_count;
  enum pi_verdict verdict = PI_EVENT_SURPLUS;
  if (draft_event(plan, resolution))
    verdict = judge(plan, resolution->never_zero, reason);
  else
    snprintf(reason, PI_REASON_SIZE,
             "one run counts at most %d events on %d counters; use `papiinstr run --replay`",
             PI_MAX_EVENTS, PI_MAX_TERMS);
  if (verdict == PI_EVENT_ADDED)
    plan->event_count++;
  else
    plan->term_count = old_term_count;
  return verdict;
}

static struct pi_outcome add(struct pi_event_plan *plan, const char *typed, bool may_replace) {
  struct pi_outcome outcome = {.verdict = PI_EVENT_UNUSABLE};
  struct pi_resolution resolution;
  char name[PI_EVENT_NAME_SIZE];
  if (!pi_canonical_event_name(typed, name)) {
    snprintf(outcome.reason, PI_REASON_SIZE, "a name has at most %d characters",
             PI_EVENT_NAME_SIZE - 2);
    return outcome;
  }
  if (strncasecmp(name, "sim::", strlen("sim::")) == 0) {
    snprintf(outcome.reason, PI_REASON_SIZE,
             "it needs a program that was compiled with -fplugin-arg-papiinstr-simulate");
    return outcome;
  }
  if (!pi_resolve_event(name, plan->mode, &resolution, outcome.reason))
    return outcome;
  outcome.replaced = strcmp(name, resolution.name) != 0;
  if (find_event(plan, resolution.name, &outcome.event))
    outcome.verdict = PI_EVENT_REPEATED;
  else if (may_replace || !outcome.replaced)
    outcome.verdict = admit(plan, &resolution, outcome.reason);
  return outcome;
}

struct pi_outcome pi_plan_add(struct pi_event_plan *plan, const char *name) {
  return add(plan, name, true);
}

void pi_report_outcome(const struct pi_event_plan *plan, const char *name,
                       const struct pi_outcome *outcome, void (*problem)(const char *line)) {
  char line[2 * PI_EVENT_NAME_SIZE + PI_REASON_SIZE];
  if (outcome->verdict == PI_EVENT_SURPLUS || outcome->verdict == PI_EVENT_UNUSABLE)
    snprintf(line, sizeof line, "%.255s is not counted: %s", name, outcome->reason);
  else if (outcome->replaced)
    snprintf(line, sizeof line,
             "%s is counted instead of %.255s, which is not defined for this CPU",
             plan->events[outcome->event].name, name);
  else
    return;
  problem(line);
}

/* Whether a name that ends before `end` is the same as `name`. */
static bool named_before(const char *list, const char *end, const char *name) {
  char earlier[PI_EVENT_NAME_SIZE];
  while (pi_next_event_name(&list, earlier) && list < end)
    if (strcasecmp(earlier, name) == 0 && !pi_is_component_name(name))
      return true;
  return false;
}

void pi_plan_add_list(struct pi_event_plan *plan, const char *list,
                      void (*problem)(const char *line)) {
  char name[PI_EVENT_NAME_SIZE];
  for (const char *rest = list; pi_next_event_name(&rest, name);) {
    if (strcasecmp(name, "none") == 0 || named_before(list, rest, name))
      continue;
    struct pi_outcome outcome = pi_plan_add(plan, name);
    pi_report_outcome(plan, name, &outcome, problem);
  }
}

bool pi_plan_add_first(struct pi_event_plan *plan, const char *list) {
  char name[PI_EVENT_NAME_SIZE];
  while (pi_next_event_name(&list, name))
    if (add(plan, name, false).verdict == PI_EVENT_ADDED)
      return true;
  return false;
}

void pi_plan_load_libraries(const char *list, enum pi_plan_mode mode) {
  struct pi_resolution resolution;
  char typed[PI_EVENT_NAME_SIZE], name[PI_EVENT_NAME_SIZE], reason[PI_REASON_SIZE];
  while (pi_next_event_name(&list, typed))
    if (strcasecmp(typed, "none") != 0 && pi_canonical_event_name(typed, name))
      pi_resolve_event(name, mode, &resolution, reason);
}
