#include "common/events/native.h"

#include "common/events/library.h"
#include "common/events/names.h"
#include "common/events/topdown.h"

#include <stdio.h>
#include <string.h>

/* libpfm's name for the events that all Intel cores share. */
#define ARCHITECTURAL "ix86arch"

enum {
  MOST_PMUS = 4096 /* the loaded libpfm may have more than our header's PFM_PMU_MAX */
};

/* The name of the next PMU of a core in libpfm's list, or null. */
static const char *next_core_pmu(const struct pi_pfm *pfm, int *position) {
  while (pfm && *position < MOST_PMUS) {
    pfm_pmu_info_t info = {.size = sizeof info};
    if (pfm->get_pmu_info((pfm_pmu_t)(*position)++, &info) == PFM_SUCCESS && info.is_present &&
        info.type == PFM_PMU_TYPE_CORE)
      return info.name;
  }
  return NULL;
}

bool pi_native_events_known(void) {
  const struct pi_pfm *pfm = pi_pfm();
  int position = 0;
  const char *pmu = next_core_pmu(pfm, &position);
  return pmu && (strcmp(pmu, ARCHITECTURAL) != 0 || next_core_pmu(pfm, &position));
}

/* A bit for each kind of core that has events of this type. */
static unsigned kinds_of_type(uint32_t type) {
  const struct pi_cpu *cpu = pi_cpu();
  for (unsigned kind = 0; kind < cpu->kind_count; kind++)
    if (cpu->kinds[kind].type == type)
      return 1U << kind;
  return type <= PERF_TYPE_RAW ? pi_all_core_kinds() : 0;
}

/* Gives `term` the codes of `name` for the kinds of core that it lacks. */
static int add_codes(const struct pi_pfm *pfm, const char *name, struct pi_term *term) {
  struct perf_event_attr attr = {0};
  pfm_perf_encode_arg_t argument = {.attr = &attr, .size = sizeof argument};
  int status = pfm->get_os_event_encoding(name, PFM_PLM3, PFM_OS_PERF_EVENT_EXT, &argument);
  if (status != PFM_SUCCESS)
    return status;
  unsigned kinds = kinds_of_type(attr.type);
  if (argument.cpu >= 0 || !kinds)
    return PI_NATIVE_IS_SHARED;
  struct pi_term found = pi_perf_term(
      (struct pi_perf_code){attr.config, attr.config1, attr.config2, attr.type, attr.exclude_user,
                            attr.exclude_kernel, attr.exclude_hv, attr.exclude_guest});
  if (found.kind != PI_TERM_HARDWARE) {
    *term = found;
    return PFM_SUCCESS;
  }
  bool is_topdown = pi_is_topdown_slots(&found) || pi_is_topdown_fraction(&found);
  if (!is_topdown && (pi_is_raw_code(name) || strstr(name, ARCHITECTURAL "::")))
    kinds = pi_all_core_kinds();
  for (unsigned kind = 0; kind < PI_MAX_CORE_KINDS; kind++)
    if ((kinds & ~term->core_kinds) >> kind & 1)
      term->codes[kind] = found.codes[kind];
  term->core_kinds |= kinds;
  return PFM_SUCCESS;
}

/* libpfm stops at the first PMU that has the name, so the others are asked in turn. */
int pi_native_term(const char *name, struct pi_term *term) {
  const struct pi_pfm *pfm = pi_pfm();
  *term = (struct pi_term){.kind = PI_TERM_HARDWARE, .steady_cost = true};
  int status = pfm ? add_codes(pfm, name, term) : PFM_ERR_NOTFOUND;
  if (strstr(name, "::") || pi_cpu()->kind_count == 1 || term->kind != PI_TERM_HARDWARE)
    return status;
  int position = 0;
  for (const char *pmu; (pmu = next_core_pmu(pfm, &position));) {
    char qualified[2 * PI_EVENT_NAME_SIZE];
    snprintf(qualified, sizeof qualified, "%.64s::%s", pmu, name);
    add_codes(pfm, qualified, term);
  }
  return term->core_kinds ? PFM_SUCCESS : status;
}
