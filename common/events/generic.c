#include "common/events/generic.h"

#include <linux/perf_event.h>
#include <string.h>

#define HARDWARE(name) PERF_TYPE_HARDWARE, PERF_COUNT_HW_##name
#define SOFTWARE(name) PERF_TYPE_SOFTWARE, PERF_COUNT_SW_##name
#define CACHE(cache, operation, result)                                                            \
  PERF_TYPE_HW_CACHE, PERF_COUNT_HW_CACHE_##cache | PERF_COUNT_HW_CACHE_OP_##operation << 8 |      \
                          PERF_COUNT_HW_CACHE_RESULT_##result << 16

const struct pi_generic_event pi_generic_events[] = {
    {"CYCLES", HARDWARE(CPU_CYCLES), "PAPI_TOT_CYC", "", "Total cycles"},
    {"INSTRUCTIONS", HARDWARE(INSTRUCTIONS), "PAPI_TOT_INS", "", "Instructions completed"},
    {"REF-CYCLES", HARDWARE(REF_CPU_CYCLES), "PAPI_REF_CYC", "", "Reference clock cycles"},
    {"BRANCHES", HARDWARE(BRANCH_INSTRUCTIONS), "PAPI_BR_INS", "", "Branch instructions"},
    {"BRANCH-MISSES", HARDWARE(BRANCH_MISSES), "PAPI_BR_MSP", "", "Branches mispredicted"},
    {"STALLED-CYCLES-FRONTEND", HARDWARE(STALLED_CYCLES_FRONTEND), "", "", "Front-end stalls"},
    {"STALLED-CYCLES-BACKEND", HARDWARE(STALLED_CYCLES_BACKEND), "", "", "Back-end stalls"},
    {"CACHE-REFERENCES", HARDWARE(CACHE_REFERENCES), "", "",
     "Cache accesses; the CPU picks the level"},
    {"CACHE-MISSES", HARDWARE(CACHE_MISSES), "", "", "Cache misses; the CPU picks the level"},
    {"L1-DCACHE-LOADS", CACHE(L1D, READ, ACCESS), "", "PAPI_L1_DCA PAPI_L1_DCR PAPI_L1_TCA",
     "Level 1 data cache loads"},
    {"L1-DCACHE-LOAD-MISSES", CACHE(L1D, READ, MISS), "", "PAPI_L1_DCM PAPI_L1_LDM PAPI_L1_TCM",
     "Level 1 data cache load misses"},
    {"L1-DCACHE-STORES", CACHE(L1D, WRITE, ACCESS), "", "PAPI_L1_DCW", "Level 1 data cache stores"},
    {"L1-DCACHE-STORE-MISSES", CACHE(L1D, WRITE, MISS), "", "PAPI_L1_STM",
     "Level 1 data cache store misses"},
    {"L1-ICACHE-LOADS", CACHE(L1I, READ, ACCESS), "", "PAPI_L1_ICA PAPI_L1_ICR",
     "Level 1 instruction cache loads"},
    {"L1-ICACHE-LOAD-MISSES", CACHE(L1I, READ, MISS), "", "PAPI_L1_ICM",
     "Level 1 instruction cache misses"},
    {"LLC-LOADS", CACHE(LL, READ, ACCESS), "", "PAPI_L3_TCA PAPI_L3_DCA PAPI_L3_DCR PAPI_L3_TCR",
     "Last-level cache loads"},
    {"LLC-LOAD-MISSES", CACHE(LL, READ, MISS), "", "PAPI_L3_TCM PAPI_L3_DCM PAPI_L3_LDM",
     "Last-level cache load misses"},
    {"LLC-STORES", CACHE(LL, WRITE, ACCESS), "", "PAPI_L3_DCW PAPI_L3_TCW",
     "Last-level cache stores"},
    {"LLC-STORE-MISSES", CACHE(LL, WRITE, MISS), "", "PAPI_L3_STM",
     "Last-level cache store misses"},
    {"DTLB-LOAD-MISSES", CACHE(DTLB, READ, MISS), "", "PAPI_TLB_DM PAPI_TLB_TL",
     "Data TLB load misses"},
    {"ITLB-LOAD-MISSES", CACHE(ITLB, READ, MISS), "", "PAPI_TLB_IM", "Instruction TLB misses"},
    {"PAGE-FAULTS", SOFTWARE(PAGE_FAULTS), "", "", "Page faults"},
    {"MINOR-FAULTS", SOFTWARE(PAGE_FAULTS_MIN), "", "", "Page faults served from memory"},
    {"MAJOR-FAULTS", SOFTWARE(PAGE_FAULTS_MAJ), "", "", "Page faults that waited for storage"},
    {"CONTEXT-SWITCHES", SOFTWARE(CONTEXT_SWITCHES), "", "", "Context switches"},
    {"CPU-MIGRATIONS", SOFTWARE(CPU_MIGRATIONS), "", "", "Moves to another CPU"},
    {"TASK-CLOCK", SOFTWARE(TASK_CLOCK), "", "", "Nanoseconds on a CPU"},
    {0},
};

const struct pi_generic_event *pi_generic_event(const char *name) {
  static const char *const aliases[][2] = {{"CS", "CONTEXT-SWITCHES"},
                                           {"FAULTS", "PAGE-FAULTS"},
                                           {"MIGRATIONS", "CPU-MIGRATIONS"},
                                           {"CPU-CYCLES", "CYCLES"},
                                           {"BRANCH-INSTRUCTIONS", "BRANCHES"}};
  for (size_t i = 0; i < sizeof aliases / sizeof *aliases; i++)
    if (strcmp(aliases[i][0], name) == 0)
      name = aliases[i][1];
  for (const struct pi_generic_event *event = pi_generic_events; event->name; event++)
    if (strcmp(event->name, name) == 0)
      return event;
  return NULL;
}

const struct pi_generic_event *pi_generic_same_as(const char *preset) {
  for (const struct pi_generic_event *event = pi_generic_events; event->name; event++)
    if (*preset && strcmp(event->same_preset, preset) == 0)
      return event;
  return NULL;
}

const struct pi_generic_event *pi_generic_nearest_to(const char *preset) {
  if (strlen(preset) != strlen("PAPI_L1_DCM") || strncmp(preset, "PAPI_", 5) != 0)
    return NULL;
  for (const struct pi_generic_event *event = pi_generic_events; event->name; event++)
    if (strstr(event->near_presets, preset))
      return event;
  return NULL;
}
