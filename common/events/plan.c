#include "common/events/plan.h"

#include "common/events/group.h"
#include "common/events/library.h"
#include "common/events/names.h"
#include "common/events/papi_sets.h"
#include "common/events/resolve.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

int64_t pi_event_value(const struct pi_event_plan *plan, unsigned event, const int64_t *terms) {
  return pi_formula_value(&plan->events[event].formula, terms);
}

uint32_t pi_terms_of_kind(const struct pi_event_plan *plan, enum pi_term_kind kind) {
  uint32_t terms = 0;
  for (unsigned term = 0; term < plan->term_count; term++)
    terms |= (uint32_t)(plan->terms[term].kind == kind) << term;
  return terms;
}

bool pi_same_term(const struct pi_term *a, const struct pi_term *b) {
  return memcmp(&a->code, &b->code, sizeof a->code) == 0 && strcmp(a->papi_name, b->papi_name) == 0;
}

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
  *event = (struct pi_event){.reader = "read(2)", .formula = resolution->formula};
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

static void do_some_work(void) {
  for (volatile unsigned turn = 0; turn < 256; turn++)
    continue;
}

static bool any_moved(const uint64_t *totals, uint32_t terms) {
  for (; terms; terms &= terms - 1)
    if (totals[__builtin_ctz(terms)])
      return true;
  return false;
}

/* Each trial returns 0 or an error, and wants one of the terms in `moving` above zero. */
static int try_group(const struct pi_event_plan *plan, uint32_t terms, uint32_t moving) {
  struct pi_group group;
  uint64_t totals[PI_MAX_TERMS] = {0};
  pi_group_open(&group, plan, terms, PI_SCOPE_THIS_THREAD, 0);
  int error = group.error;
  if (!error) {
    pi_group_enable(&group);
    do_some_work();
    if (!pi_group_read(&group, terms, totals))
      error = EBUSY;
    else if (moving && !any_moved(totals, moving))
      error = ENODATA;
  }
  pi_group_close(&group);
  return error;
}

static int try_sets(const struct pi_event_plan *plan, uint32_t terms, uint32_t moving) {
  struct pi_papi_sets sets;
  uint64_t totals[PI_MAX_TERMS] = {0};
  pi_papi_sets_open(&sets, plan, terms, true);
  int error = sets.error;
  do_some_work();
  if (!error && pi_papi_sets_read(&sets, totals) != terms)
    error = EBUSY;
  else if (!error && moving && !any_moved(totals, moving))
    error = ENODATA;
  pi_papi_sets_close(&sets);
  return error;
}

static int try_ring(const struct pi_term *term) {
  unsigned shift;
  int number = pi_open_ring_event(term, &shift);
  if (number < 0)
    return errno;
  pi_close_descriptor(number);
  return 0;
}

/* PAPI's errors are negative, and the kernel's positive. */
static int try_terms(const struct pi_event_plan *plan, uint32_t terms, uint32_t moving) {
  const struct pi_term *first = &plan->terms[__builtin_ctz(terms)];
  if (first->kind == PI_TERM_PAPI)
    return try_sets(plan, terms, moving);
  uint32_t switches = pi_terms_of_kind(plan, PI_TERM_SWITCHES);
  return terms == switches ? try_ring(first) : try_group(plan, terms & ~switches, moving);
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
static enum pi_verdict judge(const struct pi_event_plan *plan, bool never_zero, char *reason) {
  uint32_t own = plan->events[plan->event_count].terms;
  uint32_t moving = never_zero ? own : 0;
  const struct pi_term *first = &plan->terms[__builtin_ctz(own)];
  uint32_t all = own;
  if (first->kind == PI_TERM_HARDWARE || first->kind == PI_TERM_PAPI)
    all |= pi_terms_of_kind(plan, first->kind);
  int error = try_terms(plan, all, moving);
  if (!error)
    return PI_EVENT_ADDED;
  if (all != own)
    error = try_terms(plan, own, moving);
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
             "the installed PAPI does not know this CPU, so %s is counted instead of %.255s",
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
