#include "runtime/sources/simulated.h"

#include "runtime/base/message.h"
#include "runtime/base/modules.h"
#include "runtime/base/options.h"
#include "common/events/access.h"
#include "common/events/names.h"
#include "common/events/planner.h"
#include "runtime/simulation/models.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

#define EVENT_NAMES "LD_INS, SR_INS, L1_DCM, L2_DCM, L3_DCM, TLB_DM, BR_CN or BR_MSP"

static const char default_events[] = "sim::L1_DCM,sim::L2_DCM,sim::TLB_DM,sim::BR_MSP";

static const struct kind {
  const char *name;
  const char *twins; /* the presets that it serves besides that of its own name */
  enum pi_simulated counter;
  bool has_causes;
} kinds[] = {
    {"LD_INS", "", PI_LOADS, false},
    {"SR_INS", "", PI_STORES, false},
    {"L1_DCM", "PAPI_L1_TCM,PAPI_L1_LDM,PAPI_L2_DCA", PI_MISSES + PI_L1 *PI_CAUSES, true},
    {"L2_DCM", "PAPI_L2_TCM,PAPI_L2_LDM,PAPI_L3_DCA", PI_MISSES + PI_L2 *PI_CAUSES, true},
    {"L3_DCM", "PAPI_L3_TCM,PAPI_L3_LDM", PI_MISSES + PI_L3 *PI_CAUSES, true},
    {"TLB_DM", "PAPI_TLB_TL", PI_MISSES + PI_TLB *PI_CAUSES, false},
    {"BR_CN", "PAPI_BR_INS", PI_BRANCHES, false},
    {"BR_MSP", "", PI_MISPREDICTIONS, false},
};

static const char *const causes[PI_CAUSES] = {"", ":first", ":capacity", ":conflict"};

static bool find_note(const struct pi_module *module, void *found) {
  for (const Elf64_Phdr *part = module->segments; part < module->segments + module->segment_count;
       part++)
    if (part->p_type == PT_NOTE &&
        memmem((const void *)(module->base + part->p_vaddr), part->p_memsz, PI_SIMULATION_NOTE,
               sizeof PI_SIMULATION_NOTE))
      *(bool *)found = true;
  return !*(bool *)found;
}

bool pi_has_simulated_code(void) {
  bool found = false;
  pi_modules_visit(find_note, &found);
  return found;
}

static bool begins_in_any_case(const char *name, const char *prefix) {
  return strncasecmp(name, prefix, strlen(prefix)) == 0;
}

static bool is_listed(const char *list, const char *name, enum pi_cause cause) {
  char listed[PI_EVENT_NAME_SIZE];
  while (pi_next_event_name(&list, listed))
    if (begins_in_any_case(name, listed) && strcasecmp(name + strlen(listed), causes[cause]) == 0)
      return true;
  return false;
}

static bool is_spelled(const char *typed, const char *prefix, const struct kind *kind,
                       enum pi_cause cause) {
  char name[PI_EVENT_NAME_SIZE];
  snprintf(name, sizeof name, "%s%s%s", prefix, kind->name, causes[cause]);
  return strcasecmp(typed, name) == 0;
}

/* Returns its name; null if the plan is full. */
static const char *add_event(struct pi_event_plan *plan, const struct kind *kind,
                             enum pi_cause cause) {
  char name[PI_EVENT_NAME_SIZE];
  snprintf(name, sizeof name, "sim::%s%s", kind->name, causes[cause]);
  for (unsigned i = 0; i < plan->event_count; i++)
    if (strcmp(plan->events[i].name, name) == 0)
      return plan->events[i].name;
  if (plan->event_count == PI_MAX_EVENTS || plan->term_count == PI_MAX_TERMS) {
    pi_warn("%s is not counted: a run has at most %d events", name, PI_MAX_EVENTS);
    return NULL;
  }
  unsigned term = plan->term_count++;
  plan->terms[term] =
      (struct pi_term){.kind = PI_TERM_SIMULATED, .codes = {{.config = kind->counter + cause}}};
  struct pi_event *event = &plan->events[plan->event_count++];
  *event = (struct pi_event){.terms = 1U << term, .formula = {1, {{PI_STEP_TERM, term}}}};
  return memcpy(event->name, name, sizeof name);
}

/* False if the name is neither a simulated event nor a twin of one. `served` gets the twins. */
static bool add_simulated(struct pi_event_plan *plan, const char *typed, char *served,
                          size_t room) {
  for (const struct kind *kind = kinds; kind < kinds + sizeof kinds / sizeof *kinds; kind++) {
    for (enum pi_cause cause = 0; cause < (kind->has_causes ? PI_CAUSES : 1); cause++) {
      bool is_twin =
          is_spelled(typed, "PAPI_", kind, cause) || is_listed(kind->twins, typed, cause);
      if (!is_twin && !is_spelled(typed, "sim::", kind, cause))
        continue;
      const char *name = add_event(plan, kind, cause);
      size_t used = strlen(served);
      if (name && is_twin)
        snprintf(served + used, room - used, "%s%s for %s", used ? ", " : "", name, typed);
      return true;
    }
  }
  return false;
}

/* The kernel's and the program's own events still mean something; the CPU's and the clock do not.
 */
static void add_other(struct pi_event_plan *plan, const char *typed) {
  static struct pi_event_plan trial;
  if (begins_in_any_case(typed, "sim:")) {
    pi_warn("%s is not counted: after sim:: comes " EVENT_NAMES
            ", and a cache's may end in :first, :capacity or :conflict",
            typed);
    return;
  }
  trial = *plan;
  bool is_hardware = begins_in_any_case(typed, "PAPI_");
  if (!is_hardware) {
    struct pi_outcome outcome = pi_plan_add(&trial, typed);
    is_hardware = strstr(outcome.reason, PI_OFFER_SIMULATION) != NULL;
    if (!is_hardware)
      pi_report_outcome(&trial, typed, &outcome, pi_warn_line);
  }
  if (is_hardware || pi_terms_of_kind(&trial, PI_TERM_HARDWARE) ||
      (trial.event_count && trial.events[trial.event_count - 1].is_cpu_time))
    pi_warn("%s is not counted: under `simulate` it would count the model's work; use sim:: "
            "with " EVENT_NAMES,
            typed);
  else
    *plan = trial;
}

static bool start_models(struct pi_event_plan *plan) {
  static char model[PI_GEOMETRY_TEXT_SIZE];
  struct pi_geometry geometry = pi_geometry_of_cpu();
  const char *fault =
      pi_options.model ? pi_geometry_parse(&geometry, pi_options.model, model) : NULL;
  if (fault)
    pi_warn("PAPIINSTR_SIM=%s is ignored: %s", pi_options.model, fault);
  pi_geometry_print(&geometry, model);
  plan->model = model;
  uint32_t wanted = 0;
  for (unsigned i = 0; i < plan->term_count; i++)
    wanted |= plan->terms[i].kind == PI_TERM_SIMULATED ? 1U << plan->terms[i].codes->config : 0;
  return pi_models_start(&geometry, wanted);
}

bool pi_simulation_serves(const char *list) {
  char typed[PI_EVENT_NAME_SIZE];
  while (list && pi_next_event_name(&list, typed))
    if (!begins_in_any_case(typed, "sim:") && !begins_in_any_case(typed, "PAPI_"))
      return false;
  return true;
}

void pi_plan_simulated(struct pi_event_plan *plan, const char *list) {
  char typed[PI_EVENT_NAME_SIZE], served[1024] = "";
  plan->simulated = true;
  if (!list)
    pi_warn("simulating %s; PAPIINSTR_EVENTS chooses others", list = default_events);
  while (pi_next_event_name(&list, typed))
    if (!add_simulated(plan, typed, served, sizeof served) && strcasecmp(typed, "none") != 0)
      add_other(plan, typed);
  if (*served)
    pi_warn("this program was compiled with `simulate`, so it counts %s", served);
  if (pi_terms_of_kind(plan, PI_TERM_FAULTS))
    pi_note("page faults include those on the model's own memory");
  if (start_models(plan))
    return;
  pi_warn("there is no memory for the model, so no event is counted");
  plan->event_count = plan->term_count = 0;
  plan->model = NULL;
}

bool pi_term_column(const struct pi_term *term, unsigned *column) {
  bool has_lines = term->kind == PI_TERM_SIMULATED && term->codes->config <= PI_MISPREDICTIONS;
  if (has_lines)
    *column = pi_model_needs.column_of[term->codes->config];
  return has_lines;
}

const volatile uint64_t *pi_simulated_total(const struct pi_term *term) {
  const struct pi_model *model = pi_model_get();
  return model ? &model->counts[term->codes->config] : NULL;
}
