/* Sources are asked from the cheapest up: the tables of generic events and of presets, libpfm, then
 * PAPI. */
#include "common/events/resolve.h"

#include "common/prefix.h"
#include "common/events/access.h"
#include "common/events/generic.h"
#include "common/events/library.h"
#include "common/events/names.h"
#include "common/events/native.h"
#include "common/events/presets.h"
#include "common/events/topdown.h"

#include <stdio.h>
#include <string.h>

#define FAIL(reason, ...) (snprintf(reason, PI_REASON_SIZE, __VA_ARGS__), false)
#define NEWER_PAPI                                                                                 \
  "put a newer PAPI in LD_LIBRARY_PATH, or use a perf:: event or a raw code such as r00c0"

static const char *without_pmu(const char *name) {
  const char *colons = strstr(name, "::");
  return colons ? colons + 2 : name;
}

static bool is_never_zero(const char *name) {
  static const char *const names[] = {
      "PAPI_TOT_CYC", "PAPI_TOT_INS", "PAPI_REF_CYC", "PAPI_BR_INS",  "PAPI_BR_CN",
      "PAPI_LD_INS",  "PAPI_SR_INS",  "PAPI_LST_INS", "PAPI_TOT_IIS", "CYCLES",
      "INSTRUCTIONS", "REF-CYCLES",   "BRANCHES"};
  for (size_t i = 0; i < sizeof names / sizeof *names; i++)
    if (strcmp(without_pmu(name), names[i]) == 0)
      return true;
  return false;
}

static bool is_cpu_time(const struct pi_term *term) {
  const struct pi_perf_code *code = term->codes;
  return term->kind == PI_TERM_SOFTWARE && code->type == PERF_TYPE_SOFTWARE &&
         (code->config == PERF_COUNT_SW_TASK_CLOCK || code->config == PERF_COUNT_SW_CPU_CLOCK);
}

static bool use_term(struct pi_resolution *resolution, const struct pi_term *term) {
  resolution->terms[0] = *term;
  resolution->term_count = 1;
  if (pi_is_topdown_fraction(term))
    resolution->terms[resolution->term_count++] = pi_topdown_slots_of(term);
  return pi_formula_compile(&resolution->formula, "NOT_DERIVED", "", 1);
}

static bool use_generic(struct pi_resolution *resolution, const struct pi_generic_event *event) {
  struct pi_term term = pi_perf_term((struct pi_perf_code){.type = event->type,
                                                           .config = event->config,
                                                           .exclude_kernel = true,
                                                           .exclude_hv = true,
                                                           .exclude_guest = true});
  return use_term(resolution, &term);
}

static bool use_own_preset(struct pi_resolution *resolution) {
  resolution->term_count =
      pi_preset_terms(resolution->name, resolution->terms, &resolution->formula);
  return resolution->term_count;
}

/* Component 0 is perf_event. */
static bool use_event_set(struct pi_resolution *resolution, int component) {
  struct pi_term native, term = {.kind = PI_TERM_PAPI, .component = component};
  bool is_native = component == 0 && pi_native_term(resolution->name, &native) == PFM_SUCCESS;
  /* PAPI would count the scheduler's events in user mode only, where they read 0. */
  bool in_kernel =
      is_native && !native.codes->exclude_kernel && !strchr(without_pmu(resolution->name), ':');
  term.steady_cost = component == 0 && (!is_native || native.steady_cost || is_cpu_time(&native));
  stpcpy(stpcpy(term.papi_name, resolution->name), in_kernel ? ":u=1:k=1" : "");
  return use_term(resolution, &term);
}

static bool use_derived(struct pi_resolution *resolution, const PAPI_event_info_t *info) {
  if (info->count > PAPI_MAX_INFO_TERMS || info->count > PI_MAX_TERMS ||
      !pi_formula_compile(&resolution->formula, info->derived, info->postfix, info->count))
    return false;
  for (unsigned i = 0; i < info->count; i++)
    if (pi_native_term(info->name[i], &resolution->terms[i]) != PFM_SUCCESS)
      return false;
  resolution->term_count = info->count;
  return true;
}

static bool counts_on_every_core(const struct pi_resolution *resolution) {
  for (const struct pi_term *term = resolution->terms;
       term < resolution->terms + resolution->term_count; term++)
    if (term->kind == PI_TERM_HARDWARE && term->core_kinds != pi_all_core_kinds())
      return false;
  return true;
}

static bool has_pmu(char *reason) {
  int error = pi_pmu_error();
  if (error)
    pi_explain_perf_error(error, NULL, reason);
  return !error;
}

static bool has_stand_in(const char *preset) {
  return pi_generic_same_as(preset) || pi_preset_stand_in(preset) || pi_generic_nearest_to(preset);
}

/* Anything but the same event under another name changes the resolution's name. */
static bool use_stand_in(struct pi_resolution *resolution) {
  const struct pi_generic_event *generic = pi_generic_same_as(resolution->name);
  if (generic)
    return use_generic(resolution, generic);
  const char *preset = pi_preset_stand_in(resolution->name);
  if (preset) {
    stpcpy(resolution->name, preset);
    return use_own_preset(resolution);
  }
  generic = pi_generic_nearest_to(resolution->name);
  stpcpy(stpcpy(resolution->name, PI_GENERIC_PREFIX), generic->name);
  return use_generic(resolution, generic);
}

static void note_if_defined(const PAPI_event_info_t *info, void *any) {
  *(bool *)any |= info->count > 0;
}

static bool resolve_undefined_preset(const struct pi_papi *papi, struct pi_resolution *resolution,
                                     char *reason) {
  if (!has_pmu(reason))
    return false;
  if (has_stand_in(resolution->name))
    return use_stand_in(resolution);
  bool knows_this_cpu = false;
  pi_each_preset(note_if_defined, &knows_this_cpu);
  if (knows_this_cpu)
    return FAIL(reason, "PAPI does not define it for this CPU" PI_SEE_EVENTS);
  if (strstr(papi->get_component_info(0)->disabled_reason, "paranoid"))
    return FAIL(reason, "PAPI has no presets while kernel.perf_event_paranoid is above 2; run "
                        "`sudo sysctl kernel.perf_event_paranoid=2`");
  return FAIL(reason, "the installed PAPI does not know this CPU; " NEWER_PAPI);
}

static bool fail_as_shared(char *reason) {
  return FAIL(reason, "it counts a whole socket or CPU, which cannot be divided among threads; use "
                      "`perf stat -a`");
}

/* PAPI's components, and the kernel's PMUs as perf spells their events: power/energy-pkg/. */
static bool is_shared(const char *name) {
  static const char *const prefixes[] = {
      "rapl:",   "powercap:", "perf_event_uncore:", "POWER/", "UNCORE_", "AMD_DF/",
      "AMD_L3/", "AMD_UMC"};
  for (size_t i = 0; i < sizeof prefixes / sizeof *prefixes; i++)
    if (pi_starts_with(name, prefixes[i]) && strpbrk(name, ":/"))
      return true;
  return false;
}

static void consider_papi_event(const PAPI_event_info_t *info, void *spelling) {
  pi_spelling_consider(spelling, info->symbol);
}

static bool fail_as_unknown(const char *name, char *reason) {
  struct pi_spelling spelling = {.typed = name};
  pi_each_preset(consider_papi_event, &spelling);
  for (const struct pi_generic_event *event = pi_generic_events; event->name; event++) {
    char candidate[PI_EVENT_NAME_SIZE];
    stpcpy(stpcpy(candidate, PI_GENERIC_PREFIX), event->name);
    pi_spelling_consider(&spelling, candidate);
  }
  bool has_natives = pi_native_events_known();
  if (!spelling.nearest[0] && has_natives)
    pi_each_native_event(0, consider_papi_event, &spelling);
  if (spelling.nearest[0])
    return FAIL(reason, "unknown event; did you mean %s?", spelling.nearest);
  if (!has_natives && !pi_starts_with(name, "PAPI_") && !pi_starts_with(name, PI_GENERIC_PREFIX) &&
      !pi_pmu_error())
    return FAIL(reason, "the installed libpfm does not know this CPU's events; " NEWER_PAPI);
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
  if (!papi && mode != PI_PLAN_PAPI && has_stand_in(name))
    return use_stand_in(resolution);
  if (!papi)
    return FAIL(reason, "PAPI is not available: %s", pi_library_error());

  int code = 0;
  PAPI_event_info_t info = {0};
  if (papi->event_name_to_code(name, &code) != PAPI_OK) {
    if (pi_is_component_name(name))
      return fail_in_component(papi, name, reason);
    if (pi_native_term(name, resolution->terms) == PFM_SUCCESS)
      return fail_without_perf_component(papi, reason);
    return fail_as_unknown(name, reason);
  }
  pi_papi_event_info(code, &info);
  if (!IS_NATIVE(code) && info.count == 0)
    return mode == PI_PLAN_PAPI ? has_pmu(reason) && fail_without_perf_component(papi, reason)
                                : resolve_undefined_preset(papi, resolution, reason);
  if (mode != PI_PLAN_PAPI && !IS_NATIVE(code) && use_derived(resolution, &info))
    return counts_on_every_core(resolution) || !has_stand_in(name) || use_stand_in(resolution);
  if (mode == PI_PLAN_PERF_ONLY)
    return FAIL(reason, "PAPI counts it for one thread only; measure a function or a region");
  use_event_set(resolution, info.component_index);
  if (pi_cpu()->kind_count > 1 && info.component_index == 0 && resolution->terms->steady_cost)
    return FAIL(reason, "PAPI_read counts on one kind of core only; unset PAPIINSTR_READ");
  return true;
}

static bool resolve_preset(enum pi_plan_mode mode, struct pi_resolution *resolution, char *reason) {
  bool surely_hardware = pi_is_common_preset(resolution->name) || has_stand_in(resolution->name);
  return (!surely_hardware || has_pmu(reason)) && resolve_in_papi(mode, resolution, reason);
}

static bool resolve(enum pi_plan_mode mode, struct pi_resolution *resolution, char *reason) {
  const char *name = resolution->name;
  if (is_shared(name))
    return fail_as_shared(reason);
  if (pi_is_component_name(name))
    return resolve_in_papi(mode, resolution, reason);
  if (mode != PI_PLAN_PAPI) {
    const struct pi_generic_event *generic = pi_generic_event(without_pmu(name));
    if (generic && pi_starts_with(name, PI_GENERIC_PREFIX))
      return use_generic(resolution, generic);
    if (use_own_preset(resolution))
      return true;
    if (pi_starts_with(name, "PAPI_"))
      return resolve_preset(mode, resolution, reason);
  }
  struct pi_term term;
  int status = pi_native_term(name, &term);
  if (status == PI_NATIVE_IS_SHARED)
    return fail_as_shared(reason);
  if (mode == PI_PLAN_PAPI || status == PFM_ERR_NOTFOUND || status == PFM_ERR_INVAL)
    return resolve_in_papi(mode, resolution, reason);
  if (status != PFM_SUCCESS)
    return FAIL(reason, "%s; `papi_native_avail` lists each event's qualifiers",
                pi_pfm()->strerror(status));
  return use_term(resolution, &term);
}

bool pi_resolve_event(const char *name, enum pi_plan_mode mode, struct pi_resolution *resolution,
                      char reason[PI_REASON_SIZE]) {
  stpcpy(resolution->name, name);
  if (!resolve(mode, resolution, reason))
    return false;
  /* A core without topdown events takes their codes, and counts nothing. */
  resolution->never_zero = (!pi_is_component_name(name) && is_never_zero(resolution->name)) ||
                           pi_is_topdown_slots(&resolution->terms[resolution->term_count - 1]);
  resolution->is_cpu_time =
      mode == PI_PLAN_DIRECT && resolution->formula.length == 1 && is_cpu_time(resolution->terms);
  if (resolution->is_cpu_time)
    resolution->term_count = resolution->formula.length = 0;
  return true;
}
