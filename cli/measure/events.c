/* papiinstr events: what counts on this machine. Every event is opened and read. */
#include "cli/measure/events.h"

#include "cli/measure/description.h"
#include "cli/measure/passes.h"
#include "common/events/access.h"
#include "common/events/generic.h"
#include "common/events/library.h"

#include <argp.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum {
  LINE_WIDTH = 100
};

struct survey {
  bool native, codes;
  GPtrArray *names;
  GPtrArray *hardware;  /* names that count and take a counter */
  GPtrArray *reasons;   /* in the order of their first use */
  GHashTable *failures; /* from a reason to a GString of names */
};

static error_t parse_option(int key, char *argument, struct argp_state *state) {
  struct survey *survey = state->input;
  if (key == 'n')
    survey->native = true;
  else if (key == 'c')
    survey->codes = true;
  else if (key == ARGP_KEY_ARG)
    names_add_list(survey->names, argument);
  else
    return ARGP_ERR_UNKNOWN;
  return 0;
}

static void add_papi_event(const PAPI_event_info_t *info, void *names) {
  g_ptr_array_add(names, g_strdup(info->symbol));
}

static void add_known_events(struct survey *survey) {
  const struct pi_papi *papi = pi_papi();
  if (papi)
    pi_each_preset(add_papi_event, survey->names);
  for (const struct pi_generic_event *event = pi_generic_events; event->name; event++)
    g_ptr_array_add(survey->names, g_strconcat(PI_GENERIC_PREFIX, event->name, NULL));
  for (int i = 0; papi && survey->native && i < papi->num_components(); i++)
    pi_each_native_event(i, add_papi_event, survey->names);
}

static void note_failure(struct survey *survey, const char *name, const char *reason) {
  GString *names = g_hash_table_lookup(survey->failures, reason);
  if (!names) {
    char *key = g_strdup(reason);
    names = g_string_new(NULL);
    g_hash_table_insert(survey->failures, key, names);
    g_ptr_array_add(survey->reasons, key);
  }
  g_string_append_printf(names, "%s ", name);
}

static const char *caveat(const struct pi_event_plan *plan) {
  for (const struct pi_term *term = plan->terms; term < plan->terms + plan->term_count; term++) {
    if (term->kind == PI_TERM_USAGE)
      return " (by getrusage)";
    if (term->kind == PI_TERM_HARDWARE && term->core_kinds != pi_all_core_kinds())
      return " (only in threads that stay on one kind of core)";
  }
  return "";
}

static char *code_text(const struct pi_term *term, unsigned kind) {
  const struct pi_perf_code *code = &term->codes[kind];
  if (term->kind == PI_TERM_HARDWARE && !(term->core_kinds >> kind & 1))
    return g_strdup("none");
  if (code->type < PERF_TYPE_RAW)
    return g_strdup("generic");
  return g_strdup_printf("r%04" PRIx64, code->config);
}

/* The formula of a plan's only event, on one kind of core. */
static char *formula_text(const struct pi_event_plan *plan, unsigned kind) {
  const struct pi_formula *formula = &plan->events[0].formula;
  g_autoptr(GPtrArray) stack = g_ptr_array_new();
  for (const struct pi_formula_step *step = formula->steps; step < formula->steps + formula->length;
       step++) {
    if (step->operation == PI_STEP_TERM) {
      g_ptr_array_add(stack, code_text(&plan->terms[step->operand], kind));
    } else if (step->operation == PI_STEP_CONSTANT) {
      g_ptr_array_add(stack, g_strdup_printf("%u", step->operand));
    } else {
      g_autofree char *right = g_ptr_array_steal_index(stack, stack->len - 1);
      g_autofree char *left = g_ptr_array_steal_index(stack, stack->len - 1);
      g_ptr_array_add(stack, g_strdup_printf("(%s%c%s)", left, (char)step->operation, right));
    }
  }
  return stack->pdata[0];
}

static void print_codes(const struct pi_event_plan *plan) {
  const struct pi_cpu *cpu = pi_cpu();
  for (unsigned kind = 0; kind < cpu->kind_count; kind++) {
    g_autofree char *text = formula_text(plan, kind);
    if (cpu->kind_count > 1)
      printf("%s:", cpu->kinds[kind].pmu);
    printf("%s  ", text);
  }
}

static void try_event(struct survey *survey, const char *name) {
  g_autofree struct pi_event_plan *plan = g_new0(struct pi_event_plan, 1);
  struct pi_outcome outcome = pi_plan_add(plan, name);
  if (outcome.verdict != PI_EVENT_ADDED) {
    if (g_str_has_suffix(outcome.reason, PI_SEE_EVENTS))
      outcome.reason[strlen(outcome.reason) - strlen(PI_SEE_EVENTS)] = '\0';
    note_failure(survey, name, outcome.reason);
    return;
  }
  int counters = __builtin_popcount(pi_terms_of_kind(plan, PI_TERM_HARDWARE));
  PAPI_event_info_t info;
  describe_event(plan->events[0].name, &info);
  printf("  %-30s %8d  ", name, counters);
  if (outcome.replaced)
    printf("counted as %s: ", plan->events[0].name);
  if (survey->codes && counters)
    print_codes(plan);
  printf("%.*s%s\n", (int)strcspn(info.long_descr, "\n"), info.long_descr, caveat(plan));
  if (counters)
    names_add_list(survey->hardware, plan->events[0].name);
}

static void print_wrapped(const char *indent, const char *text) {
  const size_t width = LINE_WIDTH - strlen(indent);
  while (*(text += strspn(text, " "))) {
    size_t length = strlen(text);
    if (length > width) {
      const char *space = memrchr(text, ' ', width + 1);
      length = space ? (size_t)(space - text) : strcspn(text, " ");
    }
    printf("%s%.*s\n", indent, (int)(length - (text[length - 1] == ' ')), text);
    text += length;
  }
}

static void print_companions(GPtrArray *hardware) {
  if (hardware->len)
    puts("\nHardware events that fit together, one run a line (papiinstr run --replay does them "
         "all):");
  while (hardware->len) {
    g_autofree struct pi_event_plan *plan = g_new0(struct pi_event_plan, 1);
    plan_pass(plan, hardware);
    g_autofree char *names = plan_names(plan);
    printf("  %s\n", names);
  }
}

static void print_failures(const struct survey *survey) {
  for (unsigned i = 0; i < survey->reasons->len; i++) {
    const char *reason = survey->reasons->pdata[i];
    g_autofree char *heading = g_strdup_printf("Not counted: %s", reason);
    putchar('\n');
    print_wrapped("", heading);
    print_wrapped("  ", ((GString *)g_hash_table_lookup(survey->failures, reason))->str);
  }
}

static void print_setting(void) {
  const char *cure = pi_user_access_cure();
  if (cure)
    printf("\nProbes need system calls to read hardware events here. To avoid them, run\n%s.\n",
           cure);
  const struct pi_papi *papi = pi_papi();
  if (!papi) {
    printf("\nPAPI is not available: %s\n", pi_library_error());
    return;
  }
  puts("\nPAPI's components:");
  for (int i = 0; i < papi->num_components(); i++) {
    const PAPI_component_info_t *info = papi->get_component_info(i);
    const char *state = info->disabled ? info->disabled_reason : "active";
    if (g_str_equal(info->name, "sde"))
      state = "active in programs that link libsde";
    printf("  %-20s %s\n", info->name, state);
  }
}

static void free_string(void *string) {
  g_string_free(string, TRUE);
}

int command_events(int argc, char **argv) {
  static const struct argp_option options[] = {
      {"native", 'n', NULL, 0, "also try every native event of every PAPI component", 0},
      {"codes", 'c', NULL, 0, "show what each hardware event is made of, as raw codes", 0},
      {0}};
  static const struct argp parser = {
      .options = options,
      .parser = parse_option,
      .args_doc = "[EVENT]...",
      .doc = "Open events to see which really count on this machine, which fit together, and why "
             "the rest do not.\vWithout EVENT, tries PAPI's presets and the kernel's generic "
             "events. With it, exits with 1 unless every one counts."};
  g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GPtrArray) hardware = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GPtrArray) reasons = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GHashTable) failures =
      g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_string);
  struct survey survey = {
      .names = names, .hardware = hardware, .reasons = reasons, .failures = failures};
  argp_parse(&parser, argc, argv, 0, NULL, &survey);

  bool everything = names->len == 0;
  if (everything)
    add_known_events(&survey);
  printf("%-32s %8s  %s\n", "Events that count:", "Counters", "Description");
  for (unsigned i = 0; i < names->len; i++)
    try_event(&survey, names->pdata[i]);
  print_companions(hardware);
  print_failures(&survey);
  if (everything)
    print_setting();
  return !everything && reasons->len;
}
