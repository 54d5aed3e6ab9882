/* Sources are asked from the cheapest up: the table of generic events, libpfm, then PAPI. */
#include "common/events/resolve.h"

#include "common/events/generic.h"
#include "common/events/group.h"
#include "common/events/library.h"
#include "common/events/names.h"

#include <stdio.h>
#include <string.h>

#define FAIL(reason, ...) (snprintf(reason, PI_REASON_SIZE, __VA_ARGS__), false)

static bool starts_with(const char *text, const char *prefix) {
  return strncmp(text, prefix, strlen(prefix)) == 0;
}

static const char *without_pmu(const char *name) {
  const char *colons = strstr(name, "::");
  return colons ? colons + 2 : name;
}

static bool is_listed(const char *name, const char *const *list) {
  size_t length = strcspn(name, ":");
  while (*list && (strlen(*list) != length || strncmp(name, *list, length) != 0))
    list++;
  return *list != NULL;
}

static bool is_never_zero(const char *name) {
  static const char *const names[] = {"PAPI_TOT_CYC", "PAPI_TOT_INS",
                                      "PAPI_REF_CYC", "PAPI_BR_INS",
                                      "PAPI_BR_CN",   "PAPI_LD_INS",
                                      "PAPI_SR_INS",  "PAPI_LST_INS",
                                      "PAPI_TOT_IIS", "CYCLES",
                                      "INSTRUCTIONS", "REF-CYCLES",
                                      "BRANCHES",     NULL};
  return is_listed(without_pmu(name), names);
}

static bool has_steady_cost(const char *name) {
  static const char *const names[] = {"PAPI_BR_UCN",
                                      "PAPI_BR_TKN",
                                      "PAPI_BR_NTK",
                                      "TASK-CLOCK",
                                      "CPU-CLOCK",
                                      "CPU-CYCLES",
                                      "BRANCH-INSTRUCTIONS",
                                      "PERF_COUNT_HW_CPU_CYCLES",
                                      "PERF_COUNT_HW_INSTRUCTIONS",
                                      "PERF_COUNT_HW_BRANCH_INSTRUCTIONS",
                                      "CPU_CYCLES",
                                      "CPU_CLK_UNHALTED",
                                      "CPU_CLK_THREAD_UNHALTED",
                                      "UNHALTED_CORE_CYCLES",
                                      "UNHALTED_REFERENCE_CYCLES",
                                      "CYCLES_NOT_IN_HALT",
                                      "INST_RETIRED",
                                      "INSTRUCTION_RETIRED",
                                      "INSTRUCTIONS_RETIRED",
                                      "RETIRED_INSTRUCTIONS",
                                      "BR_RETIRED",
                                      "BR_INST_RETIRED",
                                      "BRANCH_INSTRUCTIONS_RETIRED",
                                      "RETIRED_BRANCH_INSTRUCTIONS",
                                      NULL};
  return is_never_zero(name) || is_listed(without_pmu(name), names);
}

static enum pi_term_kind software_kind(struct pi_perf_code *code) {
  switch (code->config) {
  case PERF_COUNT_SW_PAGE_FAULTS:
  case PERF_COUNT_SW_PAGE_FAULTS_MIN:
  case PERF_COUNT_SW_PAGE_FAULTS_MAJ:
    return PI_TERM_FAULTS;
  case PERF_COUNT_SW_CONTEXT_SWITCHES:
  case PERF_COUNT_SW_CPU_MIGRATIONS:
  case PERF_COUNT_SW_CGROUP_SWITCHES:
    /* These happen in the kernel, so in user mode they would read 0. */
    code->exclude_user = code->exclude_kernel = false;
    code->exclude_hv = code->exclude_guest = true;
    return code->config == PERF_COUNT_SW_CONTEXT_SWITCHES ? PI_TERM_SWITCHES : PI_TERM_SOFTWARE;
  default:
    return PI_TERM_SOFTWARE;
  }
}

static void add_perf_term(struct pi_resolution *resolution, struct pi_perf_code code) {
  struct pi_term *term = &resolution->terms[resolution->term_count++];
  *term = (struct pi_term){.code = code, .kind = PI_TERM_HARDWARE};
  if (code.type == PERF_TYPE_SOFTWARE)
    term->kind = software_kind(&term->code);
  else if (code.type == PERF_TYPE_TRACEPOINT)
    term->kind = PI_TERM_SOFTWARE;
}

static bool use_generic(struct pi_resolution *resolution, const struct pi_generic_event *event) {
  add_perf_term(resolution, (struct pi_perf_code){.type = event->type,
                                                  .config = event->config,
                                                  .exclude_kernel = true,
                                                  .exclude_hv = true,
                                                  .exclude_guest = true});
  return true;
}

/* Returns libpfm's status. An event that is tied to a CPU, as uncore events are, is PAPI's. */
static int add_native_term(struct pi_resolution *resolution, const char *name) {
  const struct pi_pfm *pfm = pi_pfm();
  struct perf_event_attr attr = {0};
  pfm_perf_encode_arg_t argument = {.attr = &attr, .size = sizeof argument};
  int status = pfm ? pfm->get_os_event_encoding(name, PFM_PLM3, PFM_OS_PERF_EVENT_EXT, &argument)
                   : PFM_ERR_NOTFOUND;
  if (status != PFM_SUCCESS)
    return status;
  if (argument.cpu >= 0)
    return PFM_ERR_NOTFOUND;
  add_perf_term(resolution, (struct pi_perf_code){attr.config, attr.config1, attr.config2,
                                                  attr.type, attr.exclude_user, attr.exclude_kernel,
                                                  attr.exclude_hv, attr.exclude_guest});
  return PFM_SUCCESS;
}

static void use_single_term(struct pi_resolution *resolution) {
  resolution->term_count = 0;
  pi_formula_compile(&resolution->formula, "NOT_DERIVED", "", 1);
}

static bool use_event_set(struct pi_resolution *resolution, int component) {
  /* PAPI would count the scheduler's events in user mode only, where they read 0. */
  use_single_term(resolution);
  bool in_kernel = !strchr(without_pmu(resolution->name), ':') &&
                   add_native_term(resolution, resolution->name) == PFM_SUCCESS &&
                   !resolution->terms[0].code.exclude_kernel;
  struct pi_term *term = &resolution->terms[0];
  *term = (struct pi_term){.kind = PI_TERM_PAPI, .component = component};
  stpcpy(stpcpy(term->papi_name, resolution->name), in_kernel ? ":u=1:k=1" : "");
  resolution->term_count = 1;
  return true;
}

static bool use_derived(struct pi_resolution *resolution, const PAPI_event_info_t *info) {
  if (info->count > PAPI_MAX_INFO_TERMS || info->count > PI_MAX_TERMS ||
      !pi_formula_compile(&resolution->formula, info->derived, info->postfix, info->count))
    return false;
  for (unsigned i = 0; i < info->count; i++)
    if (add_native_term(resolution, info->name[i]) != PFM_SUCCESS)
      return false;
  return true;
}

static bool has_pmu(char *reason) {
  int error = pi_pmu_error();
  if (error)
    pi_explain_perf_error(error, NULL, reason);
  return !error;
}

/* Component 0 is perf_event. */
static bool knows_this_cpu(const struct pi_papi *papi) {
  const PAPI_component_info_t *info = papi ? papi->get_component_info(0) : NULL;
  return info && !info->disabled && info->num_preset_events > 0;
}

static bool resolve_undefined_preset(const struct pi_papi *papi, struct pi_resolution *resolution,
                                     char *reason) {
  if (!has_pmu(reason))
    return false;
  const struct pi_generic_event *generic = pi_generic_same_as(resolution->name);
  if (generic)
    return use_generic(resolution, generic);
  if (knows_this_cpu(papi))
    return FAIL(reason, "PAPI does not define it for this CPU" PI_SEE_EVENTS);
  generic = pi_generic_nearest_to(resolution->name);
  if (!generic && papi && strstr(papi->get_component_info(0)->disabled_reason, "paranoid"))
    return FAIL(reason, "PAPI has no presets while kernel.perf_event_paranoid is above 2; run "
                        "`sudo sysctl kernel.perf_event_paranoid=2`");
  if (!generic)
    return FAIL(reason, "the installed PAPI does not know this CPU, and no generic event means the "
                        "same; use a newer PAPI, a perf:: event or a raw code such as r00c0");
  stpcpy(stpcpy(resolution->name, PI_GENERIC_PREFIX), generic->name);
  return use_generic(resolution, generic);
}

static void consider_papi_event(const PAPI_event_info_t *info, void *spelling) {
  pi_spelling_consider(spelling, info->symbol);
}

static bool fail_as_unknown(const struct pi_papi *papi, const char *name, char *reason) {
  struct pi_spelling spelling = {.typed = name};
  pi_each_preset(consider_papi_event, &spelling);
  for (const struct pi_generic_event *event = pi_generic_events; event->name; event++) {
    char candidate[PI_EVENT_NAME_SIZE];
    stpcpy(stpcpy(candidate, PI_GENERIC_PREFIX), event->name);
    pi_spelling_consider(&spelling, candidate);
  }
  if (!spelling.nearest[0] && knows_this_cpu(papi))
    pi_each_native_event(0, consider_papi_event, &spelling);
  if (spelling.nearest[0])
    return FAIL(reason, "unknown event; did you mean %s?", spelling.nearest);
  return FAIL(reason, "unknown event" PI_SEE_EVENTS);
}

static bool fail_in_component(const struct pi_papi *papi, const char *name, char *reason) {
  int length = (int)strcspn(name, ":");
  for (int i = 0; i < papi->num_components(); i++) {
    const PAPI_component_info_t *info = papi->get_component_info(i);
    if (strncmp(info->name, name, (size_t)length) != 0 || info->name[length])
      continue;
    if (info->disabled)
      return FAIL(reason, "PAPI's %.64s component is disabled: %.300s", info->name,
                  info->disabled_reason);
    return FAIL(reason, "unknown event; `papi_native_avail` lists those of %.64s", info->name);
  }
  return FAIL(reason, "the installed PAPI has no %.*s component; `papi_component_avail` lists them",
              length, name);
}

static bool fail_without_perf_component(const struct pi_papi *papi, char *reason) {
  const PAPI_component_info_t *info = papi->get_component_info(0);
  return FAIL(reason, "PAPI cannot count it here (%.300s); unset PAPIINSTR_READ",
              info->disabled ? info->disabled_reason : "it is not defined for this CPU");
}

static bool resolve_in_papi(enum pi_plan_mode mode, struct pi_resolution *resolution,
                            char *reason) {
  const char *name = resolution->name;
  const struct pi_papi *papi = pi_papi();
  if (!papi && mode != PI_PLAN_PAPI && (pi_generic_same_as(name) || pi_generic_nearest_to(name)))
    return resolve_undefined_preset(papi, resolution, reason);
  if (!papi)
    return FAIL(reason,
                "PAPI is not available (%s); install it, or add its directory to "
                "LD_LIBRARY_PATH",
                pi_library_error());

  int code = 0;
  PAPI_event_info_t info = {0};
  if (papi->event_name_to_code(name, &code) != PAPI_OK) {
    if (pi_is_component_name(name))
      return fail_in_component(papi, name, reason);
    if (add_native_term(resolution, name) == PFM_SUCCESS)
      return fail_without_perf_component(papi, reason);
    return fail_as_unknown(papi, name, reason);
  }
  papi->get_event_info(code, &info);
  if (!IS_NATIVE(code) && info.count == 0)
    return mode == PI_PLAN_PAPI ? has_pmu(reason) && fail_without_perf_component(papi, reason)
                                : resolve_undefined_preset(papi, resolution, reason);
  if (mode != PI_PLAN_PAPI && !IS_NATIVE(code) && use_derived(resolution, &info))
    return true;
  if (mode == PI_PLAN_PERF_ONLY)
    return FAIL(reason, "PAPI counts it for one thread only; measure a function or a region");
  return use_event_set(resolution, info.component_index);
}

static bool resolve(enum pi_plan_mode mode, struct pi_resolution *resolution, char *reason) {
  const char *name = resolution->name;
  if (mode == PI_PLAN_PAPI || pi_is_component_name(name))
    return resolve_in_papi(mode, resolution, reason);
  if (starts_with(name, "PAPI_")) {
    bool surely_hardware = pi_generic_same_as(name) || pi_generic_nearest_to(name);
    return (!surely_hardware || has_pmu(reason)) && resolve_in_papi(mode, resolution, reason);
  }
  const struct pi_generic_event *generic = pi_generic_event(without_pmu(name));
  if (generic && starts_with(name, PI_GENERIC_PREFIX))
    return use_generic(resolution, generic);
  int status = add_native_term(resolution, name);
  if (status == PFM_ERR_NOTFOUND || status == PFM_ERR_INVAL)
    return resolve_in_papi(mode, resolution, reason);
  return status == PFM_SUCCESS ||
         FAIL(reason, "%s; `papi_native_avail` lists each event's qualifiers",
              pi_pfm()->strerror(status));
}

bool pi_resolve_event(const char *name, enum pi_plan_mode mode, struct pi_resolution *resolution,
                      char reason[PI_REASON_SIZE]) {
  stpcpy(resolution->name, name);
  use_single_term(resolution);
  if (!resolve(mode, resolution, reason))
    return false;
  bool is_perf = !pi_is_component_name(name);
  resolution->never_zero = is_perf && is_never_zero(name) && !strchr(without_pmu(name), ':');
  for (unsigned i = 0; i < resolution->term_count; i++)
    resolution->terms[i].steady_cost = is_perf && has_steady_cost(name);
  return true;
}
