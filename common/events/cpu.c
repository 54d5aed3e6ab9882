#include "common/events/cpu.h"

#include "common/prefix.h"
#include "common/events/sysfs.h"

#include <linux/perf_event.h>
#include <stdlib.h>
#include <string.h>

enum {
  INTEL = 0,
  AMD = 2,
  DESCRIPTION_SIZE = 1024,
};

/* `models` has the ends of ranges. An E-core has `small`. The numbers are those of Linux's
 * intel-family.h and bsp_init_amd. */
static const struct {
  uint8_t vendor, family;
  const char *models;
  enum pi_design design, small;
} designs[] = {
    {INTEL, 6, "3c-3d 3f 45-47 4f 56", PI_DESIGN_HASWELL, 0},
    {INTEL, 6, "4e 55 5e 8e 9e a5-a6", PI_DESIGN_SKYLAKE, 0},
    {INTEL, 6, "6a 6c 7d-7e 8c-8d a7", PI_DESIGN_ICE_LAKE, 0},
    {INTEL, 6, "8f 97 9a ad-ae b7 ba bf cf", PI_DESIGN_GOLDEN_COVE, PI_DESIGN_GRACEMONT},
    {INTEL, 6, "aa ac b5", PI_DESIGN_GOLDEN_COVE, PI_DESIGN_CRESTMONT},
    {INTEL, 6, "bd c6", PI_DESIGN_LION_COVE, PI_DESIGN_SKYMONT},
    {INTEL, 6, "be", PI_DESIGN_GRACEMONT, 0},
    {INTEL, 6, "af b6", PI_DESIGN_CRESTMONT, 0},
    {AMD, 0x17, "0-ff", PI_DESIGN_ZEN, 0},
    {AMD, 0x19, "0-af", PI_DESIGN_ZEN_3, 0},
    {AMD, 0x1a, "0-4f 60-7f d0-d7", PI_DESIGN_ZEN_5, 0},
};

/* Of the PMUs, only those of cores have a file named cpus; x86's has none unless it is hybrid. */
static void add_kind(const char *pmu, void *context) {
  struct pi_cpu *cpu = context;
  struct pi_core_kind kind = {.design = pi_starts_with(pmu, "armv") ? PI_DESIGN_ARM : 0};
  if (*pmu == '.' || pi_starts_with(pmu, "uncore") || cpu->kind_count == PI_MAX_CORE_KINDS ||
      strlen(pmu) >= sizeof kind.pmu || !pi_pmu_cpus(pmu, "cpus", &kind.cpus))
    return;
  stpcpy(kind.pmu, pmu);
  kind.type = (uint32_t)pi_pmu_type(pmu);
  unsigned at = cpu->kind_count++;
  for (; at && cpu->kinds[at - 1].type > kind.type; at--)
    cpu->kinds[at] = cpu->kinds[at - 1];
  cpu->kinds[at] = kind;
}

static bool has_model(const char *models, unsigned long model) {
  for (char *end; *models; models = end) {
    unsigned long first = strtoul(models, &end, 16);
    unsigned long last = *end == '-' ? strtoul(end + 1, &end, 16) : first;
    if (first <= model && model <= last)
      return true;
  }
  return false;
}

static unsigned long hex_after(const char *text, const char *label) {
  const char *found = strstr(text, label);
  char digits[5] = "";
  if (found)
    memcpy(digits, found + strlen(label), strnlen(found + strlen(label), 4));
  return strtoul(digits, NULL, 16);
}

/* The file reads cpu:type:x86,ven0000fam0006mod0097:feature:,0000,0001,... It tells the truth
 * under Valgrind, where the cpuid instruction does not. */
static bool describe_x86(char text[DESCRIPTION_SIZE]) {
  pi_read_text("/sys/devices/system/cpu/modalias", text, DESCRIPTION_SIZE);
  return pi_starts_with(text, "cpu:type:x86");
}

static bool has_hypervisor(const char *description) {
  return strstr(description, ",009F");
}

/* constant_tsc and nonstop_tsc. Hypervisors hide both, so that their guests can be migrated. */
bool pi_timer_varies(void) {
  char text[DESCRIPTION_SIZE];
  return describe_x86(text) && !has_hypervisor(text) &&
         !(strstr(text, ",0068") && strstr(text, ",0078"));
}

static void identify_x86(struct pi_cpu *cpu) {
  char text[DESCRIPTION_SIZE];
  if (!describe_x86(text))
    return;
  unsigned long vendor = hex_after(text, "ven"), family = hex_after(text, "fam");
  cpu->is_intel = vendor == INTEL;
  cpu->is_virtual = has_hypervisor(text);
  for (size_t i = 0; i < sizeof designs / sizeof *designs; i++)
    if (designs[i].vendor == vendor && designs[i].family == family &&
        has_model(designs[i].models, hex_after(text, "mod")))
      for (struct pi_core_kind *kind = cpu->kinds; kind < cpu->kinds + cpu->kind_count; kind++)
        kind->design = kind->type == PERF_TYPE_RAW ? designs[i].design : designs[i].small;
}

const struct pi_cpu *pi_cpu(void) {
  static struct pi_cpu cpu;
  if (cpu.kind_count)
    return &cpu;
  pi_each_pmu(add_kind, &cpu);
  if (!cpu.kind_count)
    cpu.kinds[cpu.kind_count++] = (struct pi_core_kind){.pmu = "cpu", .type = PERF_TYPE_RAW};
  identify_x86(&cpu);
  return &cpu;
}

unsigned pi_all_core_kinds(void) {
  return (1U << pi_cpu()->kind_count) - 1;
}
