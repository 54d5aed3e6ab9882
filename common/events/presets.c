#include "common/events/presets.h"

#include "common/events/sysfs.h"

#include <linux/perf_event.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
  HASWELL = PI_DESIGN_HASWELL,
  SKYLAKE = PI_DESIGN_SKYLAKE,
  ICE_LAKE = PI_DESIGN_ICE_LAKE,
  GOLDEN_COVE = PI_DESIGN_GOLDEN_COVE,
  GRACEMONT = PI_DESIGN_GRACEMONT,
  CRESTMONT = PI_DESIGN_CRESTMONT,
  LION_COVE = PI_DESIGN_LION_COVE,
  SKYMONT = PI_DESIGN_SKYMONT,
  ZEN_3 = PI_DESIGN_ZEN_3,
  ZEN_5 = PI_DESIGN_ZEN_5,
  ARM = PI_DESIGN_ARM,
  P_CORES = SKYLAKE | ICE_LAKE | GOLDEN_COVE,
  E_CORES = GRACEMONT | CRESTMONT,
  INTEL = P_CORES | E_CORES | LION_COVE | SKYMONT,
  AMD = PI_DESIGN_ZEN | ZEN_3 | ZEN_5,
};

/* An x86 code is the unit mask and then the event, as in Linux's tools/perf/pmu-events. Arm's are
 * the kernel's names of architected events, which it lists only if the core has them. The rows of
 * one preset have the same signs on all kinds of core in one CPU. Where PAPI 7.0 defines a preset
 * for one of these x86 designs, the row agrees with it. */
static const struct definition {
  const char *preset;
  unsigned designs;
  const char *sum;
} definitions[] = {
    {"PAPI_TOT_INS", INTEL | AMD, "00c0"},
    {"PAPI_TOT_INS", ARM, "inst_retired"},
    {"PAPI_TOT_CYC", INTEL, "003c"},
    {"PAPI_TOT_CYC", AMD, "0076"},
    {"PAPI_TOT_CYC", ARM, "cpu_cycles"},
    {"PAPI_LD_INS", INTEL, "81d0"},
    {"PAPI_SR_INS", INTEL, "82d0"},

    {"PAPI_BR_INS", INTEL, "00c4"},
    {"PAPI_BR_INS", AMD, "00c2"},
    {"PAPI_BR_INS", ARM, "br_retired"},
    {"PAPI_BR_CN", SKYLAKE, "01c4"},
    {"PAPI_BR_CN", ICE_LAKE | GOLDEN_COVE, "11c4"},
    {"PAPI_BR_CN", E_CORES, "7ec4"},
    {"PAPI_BR_CN", AMD, "00d1"},
    {"PAPI_BR_UCN", ICE_LAKE | GOLDEN_COVE, "00c4-11c4"},
    {"PAPI_BR_UCN", E_CORES, "00c4-7ec4"},
    {"PAPI_BR_UCN", AMD, "00c2-00d1"},
    {"PAPI_BR_TKN", ICE_LAKE | GOLDEN_COVE, "01c4"},
    {"PAPI_BR_TKN", E_CORES, "fec4"},
    {"PAPI_BR_MSP", SKYLAKE, "01c5"},
    {"PAPI_BR_MSP", ICE_LAKE | GOLDEN_COVE, "11c5"},
    {"PAPI_BR_MSP", E_CORES, "7ec5"},
    {"PAPI_BR_MSP", AMD, "00c3"},
    {"PAPI_BR_MSP", ARM, "br_mis_pred_retired"},

    {"PAPI_L1_DCM", P_CORES, "0151"},
    {"PAPI_L1_DCM", ZEN_3, "e860"},
    {"PAPI_L1_DCM", ZEN_5, "e060"},
    {"PAPI_L1_DCM", ARM, "l1d_cache_refill"},
    {"PAPI_L1_LDM", GOLDEN_COVE, "08d1"},
    {"PAPI_L1_LDM", GRACEMONT, "86d1"}, /* the hits in L2, L3 and memory */
    {"PAPI_L1_LDM", CRESTMONT, "40d1"},
    {"PAPI_L1_ICM", P_CORES, "e424"},
    {"PAPI_L1_ICM", E_CORES, "0280"},
    {"PAPI_L1_ICM", ZEN_3 | ZEN_5, "1060"},
    {"PAPI_L1_ICM", ARM, "l1i_cache_refill"},

    /* Requests to the last level are L2's misses, but some Crestmont and Skymont cores lack L3. */
    {"PAPI_L2_TCM", P_CORES | GRACEMONT, "4f2e"},
    {"PAPI_L2_TCM", AMD, "0964"},
    {"PAPI_L2_TCM", ARM, "l2d_cache_refill"},
    {"PAPI_L2_DCM", P_CORES, "4f2e-2424"},
    {"PAPI_L2_DCM", AMD, "0864"},
    {"PAPI_L2_ICM", P_CORES, "2424"},
    {"PAPI_L2_ICM", AMD, "0164"},
    {"PAPI_L2_LDM", GOLDEN_COVE, "10d1"},
    {"PAPI_L2_LDM", GRACEMONT, "84d1"},
    {"PAPI_L2_LDM", CRESTMONT, "80d1"},
    {"PAPI_L2_TCA", AMD, "ff64"},
    {"PAPI_L2_TCA", ARM, "l2d_cache"},

    {"PAPI_L3_TCM", INTEL, "412e"},
    {"PAPI_L3_DCM", ZEN_3 | ZEN_5, "5c44"}, /* data cache fills from beyond the core's own L3 */
    {"PAPI_L3_LDM", P_CORES, "20d1"},
    {"PAPI_L3_LDM", GRACEMONT, "80d1"},

    {"PAPI_TLB_DM", ICE_LAKE | E_CORES | SKYMONT, "0e08+0e49"},
    {"PAPI_TLB_DM", GOLDEN_COVE | LION_COVE, "0e12+0e13"},
    {"PAPI_TLB_DM", AMD, "ff45"},
    {"PAPI_TLB_DM", ARM, "dtlb_walk"},
    {"PAPI_TLB_IM", ICE_LAKE | E_CORES | SKYMONT, "0e85"},
    {"PAPI_TLB_IM", GOLDEN_COVE | LION_COVE, "0e11"},
    {"PAPI_TLB_IM", ZEN_3 | ZEN_5, "0084+0f85"},
    {"PAPI_TLB_IM", ARM, "itlb_walk"},

    {PI_LOADS_HIT_L2, HASWELL | P_CORES | E_CORES, "02d1"},
    {PI_LOADS_MISSED_L2, HASWELL | P_CORES, "10d1"},
    {PI_LOADS_MISSED_L2, GRACEMONT, "84d1"},
    {PI_LOADS_MISSED_L2, CRESTMONT, "80d1"},
    {PI_LOADS_MISSED_L3, HASWELL | P_CORES, "20d1"},
    {PI_LOADS_MISSED_L3, GRACEMONT, "80d1"},
};

static const char *sum_for(const char *name, unsigned designs) {
  for (size_t i = 0; i < sizeof definitions / sizeof *definitions; i++)
    if (definitions[i].designs & designs && strcmp(definitions[i].preset, name) == 0)
      return definitions[i].sum;
  return NULL;
}

static bool encode(const struct pi_core_kind *kind, const char *code, uint64_t *config) {
  if (kind->design == PI_DESIGN_ARM)
    return pi_pmu_event(kind->pmu, code, config);
  *config = strtoul(code, NULL, 16);
  return true;
}

unsigned pi_preset_terms(const char *name, struct pi_term terms[PI_MAX_PRESET_TERMS],
                         struct pi_formula *formula) {
  const struct pi_cpu *cpu = pi_cpu();
  char postfix[8 * PI_MAX_PRESET_TERMS];
  unsigned count = 0;
  for (unsigned kind = 0; kind < cpu->kind_count; kind++) {
    const char *code = sum_for(name, cpu->kinds[kind].design);
    if (!code)
      return 0;
    char *end = postfix, sign = '|';
    for (count = 0; sign; count++) {
      if (kind == 0)
        terms[count] = pi_perf_term((struct pi_perf_code){.type = PERF_TYPE_RAW,
                                                          .exclude_kernel = true,
                                                          .exclude_hv = true,
                                                          .exclude_guest = true});
      if (!encode(&cpu->kinds[kind], code, &terms[count].codes[kind].config))
        return 0;
      end += snprintf(end, 8, "N%c|%c", '0' + (char)count, sign);
      code += strcspn(code, "+-");
      sign = *code++;
    }
  }
  return pi_formula_compile(formula, "DERIVED_POSTFIX", postfix, count) ? count : 0;
}

bool pi_is_common_preset(const char *name) {
  return sum_for(name, ~0U);
}

bool pi_has_preset(const char *name) {
  struct pi_term terms[PI_MAX_PRESET_TERMS];
  struct pi_formula formula;
  return pi_preset_terms(name, terms, &formula);
}

const char *pi_preset_stand_in(const char *name) {
  static const char *const kin[][4] = {
      {"PAPI_BR_CN", "PAPI_BR_INS"},
      {"PAPI_L1_DCM", "PAPI_L1_LDM", "PAPI_L1_TCM"},
      {"PAPI_L2_DCM", "PAPI_L2_TCM", "PAPI_L2_LDM"},
      {"PAPI_L3_TCM", "PAPI_L3_DCM", "PAPI_L3_LDM"},
      {"PAPI_TLB_DM", "PAPI_TLB_TL"},
  };
  for (size_t family = 0; family < sizeof kin / sizeof *kin; family++)
    for (const char *const *member = kin[family]; *member; member++)
      if (strcmp(*member, name) == 0)
        for (const char *const *other = kin[family]; *other; other++)
          if (pi_has_preset(*other))
            return *other;
  return NULL;
}
