/* papiinstr info: the CPU as PAPI sees it, and an executable's layout. */
#include "cli/measure/info.h"

#include "cli/measure/executable.h"
#include "cli/measure/summary.h"
#include "cli/base/message.h"
#include "common/events/library.h"

#include <argp.h>
#include <inttypes.h>

static error_t parse_option(int key, char *argument, struct argp_state *state) {
  if (key != ARGP_KEY_ARG || state->arg_num > 0)
    return ARGP_ERR_UNKNOWN;
  *(char **)state->input = argument;
  return 0;
}

static void print_name(const char *label, const char *name) {
  print_field(stdout, label, "%s", *name ? name : "unknown");
}

static void print_number(const char *label, int number) {
  if (number > 0)
    print_field(stdout, label, "%d", number);
  else
    print_name(label, "");
}

static const char *contents(int type) {
  switch (PAPI_MH_CACHE_TYPE(type)) {
  case PAPI_MH_TYPE_INST:
    return "instruction";
  case PAPI_MH_TYPE_DATA:
    return "data";
  case PAPI_MH_TYPE_UNIFIED:
    return "unified";
  default:
    return "other";
  }
}

/* PAPI gives SHRT_MAX for a fully associative one. */
static void print_store(int level, int type, const char *kind, GString *details, int ways) {
  g_autofree char *label = g_strdup_printf("L%d %s %s", level + 1, contents(type), kind);
  if (ways == SHRT_MAX)
    g_string_append(details, ", fully associative");
  else if (ways > 0)
    g_string_append_printf(details, ", %d-way", ways);
  print_field(stdout, label, "%s", details->str);
}

static bool print_caches(const PAPI_mh_info_t *memory) {
  g_autoptr(GString) details = g_string_new(NULL);
  for (int level = 0; level < memory->levels; level++)
    for (int i = 0; i < PAPI_MH_MAX_LEVELS; i++) {
      const PAPI_mh_cache_info_t *cache = &memory->level[level].cache[i];
      if (PAPI_MH_CACHE_TYPE(cache->type) == PAPI_MH_TYPE_EMPTY || cache->size <= 0)
        continue;
      g_string_printf(details, "%d KiB, %d-byte lines", cache->size / 1024, cache->line_size);
      print_store(level, cache->type, "cache", details, cache->associativity);
    }
  return details->len;
}

static bool print_tlbs(const PAPI_mh_info_t *memory) {
  g_autoptr(GString) details = g_string_new(NULL);
  for (int level = 0; level < memory->levels; level++)
    for (int i = 0; i < PAPI_MH_MAX_LEVELS; i++) {
      const PAPI_mh_tlb_info_t *tlb = &memory->level[level].tlb[i];
      if (PAPI_MH_CACHE_TYPE(tlb->type) == PAPI_MH_TYPE_EMPTY || tlb->num_entries <= 0)
        continue;
      g_string_printf(details, "%d entries", tlb->num_entries);
      if (tlb->page_size >= 1024)
        g_string_append_printf(details, ", %d KiB pages", tlb->page_size / 1024);
      print_store(level, tlb->type, "TLB", details, tlb->associativity);
    }
  return details->len;
}

static void print_cpu(void) {
  const struct pi_papi *papi = pi_papi();
  const PAPI_hw_info_t *cpu = papi ? papi->get_hardware_info() : NULL;
  if (!cpu)
    die("PAPI is not available: %s", pi_library_error());
  print_name("Vendor", cpu->vendor_string);
  print_name("Model", cpu->model_string);
  print_number("CPUs", cpu->totalcpus);
  print_number("Sockets", cpu->sockets);
  print_number("Cores per socket", cpu->cores);
  print_number("Threads per core", cpu->threads);
  print_number("Maximum MHz", cpu->cpu_max_mhz);
  print_number("Minimum MHz", cpu->cpu_min_mhz);
  if (!print_caches(&cpu->mem_hierarchy))
    print_name("Caches", "");
  if (!print_tlbs(&cpu->mem_hierarchy))
    print_name("TLBs", "");
}

static void print_section(const struct executable *executable, const char *label,
                          const char *name) {
  g_autofree char *start = g_strconcat(label, " start", NULL);
  g_autofree char *end = g_strconcat(label, " end", NULL);
  GElf_Shdr header;
  if (executable_section(executable, name, &header)) {
    print_field(stdout, start, "0x%" PRIx64, header.sh_addr);
    print_field(stdout, end, "0x%" PRIx64, header.sh_addr + header.sh_size);
  } else {
    print_field(stdout, label, "no %s section", name);
  }
}

static void print_executable(const char *name) {
  g_autofree char *found =
      g_file_test(name, G_FILE_TEST_EXISTS) ? NULL : g_find_program_in_path(name);
  const char *path = found ? found : name;
  struct executable executable;
  const char *problem = executable_open(&executable, path);
  if (problem)
    die("cannot read %s: %s", path, problem);
  print_name("Executable", path);
  print_section(&executable, "Text", ".text");
  print_section(&executable, "Data", ".data");
  print_section(&executable, "Bss", ".bss");
  executable_close(&executable);
}

int command_info(int argc, char **argv) {
  static const struct argp parser = {
      .parser = parse_option,
      .args_doc = "[EXECUTABLE]",
      .doc = "Describe the CPU, its caches and TLBs, and where EXECUTABLE has its text, data and "
             "bss."};
  char *name = NULL;
  argp_parse(&parser, argc, argv, 0, NULL, &name);
  print_cpu();
  if (name)
    print_executable(name);
  return 0;
}
