/* papiinstr suggest */
#include "cli/suggest.h"

#include "cli/base/message.h"
#include "cli/base/options.h"
#include "cli/base/order.h"
#include "cli/base/text.h"
#include "cli/result/load.h"
#include "cli/result/window.h"
#include "cli/view/caveats.h"
#include "cli/view/measure.h"
#include "cli/view/selection.h"
#include "cli/view/short_calls.h"

#include <math.h>
#include <string.h>

/* By default a function goes if its probes add more than a quarter to its time. */
#define PROBE_MULTIPLE 4

struct request {
  double shorter_than_ns; /* NaN for the default */
  unsigned min_calls;
  bool drops_named;
};

static const char named[] = "a rule names it";

struct suggestion {
  const struct function *function;
  double call_ns;
  char *rule;
  const char *obstacle; /* why the rule is not used; null if it is */
};

static error_t parse_option(int key, char *argument, struct argp_state *state) {
  struct request *request = state->input;
  if (key == 't')
    request->shorter_than_ns = option_real(state, argument, "ns");
  else if (key == 'c')
    request->min_calls = option_count(state, argument);
  else if (key == 'a')
    request->drops_named = true;
  else
    return ARGP_ERR_UNKNOWN;
  return 0;
}

static const struct argp_option options[] = {
    {"shorter-than", 't', "NS", 0,
     "Drop functions whose typical call is shorter. Default: four times a call's probes", 0},
    {"min-calls", 'c', "N", 0, "Keep functions with fewer calls. Default: 1000", 0},
    {"all", 'a', NULL, 0, "Also drop functions that a rule names", 0},
    {0}};

static const struct argp parser = {
    .options = options,
    .parser = parse_option,
    .args_doc = "[PATH]...",
    .doc = "Write a filter that drops functions too short to measure.\v" PATH_HELP,
    .children = (const struct argp_child[]){{.argp = &window_parser}, {0}}};

/* A rule by symbol tells overloads apart. `::` keeps a C name from matching a method as well. */
static char *rule_for(const struct function *function) {
  GString *rule = g_string_new(strcmp(function->name, function->symbol) == 0 ? "!::" : "!");
  for (const char *at = function->symbol; *at; at = g_utf8_next_char(at)) {
    gunichar character = g_utf8_get_char(at);
    if (character == ' ')
      g_string_append(rule, "[ ]");
    else if (!g_unichar_isgraph(character))
      g_string_append_c(rule, '*'); /* a filter file cannot hold it */
    else if (g_ascii_ispunct(*at) && !strchr("_.", *at))
      g_string_append_printf(rule, "\\%c", *at);
    else
      g_string_append_unichar(rule, character);
  }
  return g_string_free(rule, FALSE);
}

static struct suggestion *suggestion_at(const GArray *suggestions, unsigned index) {
  return &g_array_index(suggestions, struct suggestion, index);
}

static void clear_suggestion(gpointer suggestion) {
  g_free(((struct suggestion *)suggestion)->rule);
}

static int most_calls_first(gconstpointer first, gconstpointer second) {
  int64_t a = ((const struct suggestion *)first)->function->cost.count;
  int64_t b = ((const struct suggestion *)second)->function->cost.count;
  return DESCENDING(a, b);
}

/* Withdraws each rule that would also drop one of `wanted`, such as a static function's namesake.
 * The filter's own code decides. Returns whether it withdrew any. */
static bool withdraw_harmful_rules(GArray *suggestions, const GPtrArray *wanted) {
  struct selection selection = {0};
  for (unsigned i = 0; i < suggestions->len; i++) {
    struct suggestion *suggestion = suggestion_at(suggestions, i);
    struct pi_filter_error error;
    if (!suggestion->obstacle && !selection_try_add(&selection, suggestion->rule, &error))
      suggestion->obstacle = "no rule can name it";
  }
  g_autoptr(GHashTable) harmful = g_hash_table_new(g_str_hash, g_str_equal);
  for (unsigned i = 0; i < wanted->len; i++) {
    struct pi_filter_verdict verdict = selection_decide(&selection, wanted->pdata[i]);
    if (!verdict.selected && verdict.rule)
      g_hash_table_add(harmful, (char *)verdict.rule);
  }
  bool withdrew = false;
  for (unsigned i = 0; i < suggestions->len; i++) {
    struct suggestion *suggestion = suggestion_at(suggestions, i);
    if (!suggestion->obstacle && g_hash_table_contains(harmful, suggestion->rule)) {
      suggestion->obstacle = "its rule would also drop a namesake that is worth measuring";
      withdrew = true;
    }
  }
  selection_clear(&selection);
  return withdrew;
}

static GArray *suggest(const struct result *result, const struct request *request) {
  GArray *suggestions = g_array_new(FALSE, FALSE, sizeof(struct suggestion));
  g_array_set_clear_func(suggestions, clear_suggestion);
  g_autoptr(GPtrArray) wanted = g_ptr_array_new();
  struct short_calls scale = short_calls_of(result);
  for (unsigned i = 0; i < result->functions->len; i++) {
    struct function *function = result->functions->pdata[i];
    if (function->cost.count == 0 && function->processes > 0)
      continue; /* the rest of a call that was open at a fork, which goes with its function */
    double call_ns = typical_call_ns(&scale, function);
    bool is_short = call_ns < request->shorter_than_ns;
    bool is_asked_for = function->named > 0 && !request->drops_named;
    if (!is_short || is_asked_for)
      g_ptr_array_add(wanted, function);
    if (is_short && function->cost.count >= request->min_calls) {
      struct suggestion suggestion = {.function = function,
                                      .call_ns = call_ns,
                                      .rule = rule_for(function),
                                      .obstacle = is_asked_for ? named : NULL};
      g_array_append_val(suggestions, suggestion);
    }
  }
  g_array_sort(suggestions, most_calls_first);
  while (withdraw_harmful_rules(suggestions, wanted))
    continue;
  return suggestions;
}

static void print_saving(const struct result *result, const GArray *suggestions) {
  double all_calls = 0, dropped_calls = 0;
  unsigned dropped = 0, counted_only = 0, sampled = 0, kept = 0;
  for (unsigned i = 0; i < result->functions->len; i++) {
    const struct function *function = result->functions->pdata[i];
    sampled += function->sampled > 0;
    if (function_counted_only(function))
      counted_only++;
    else
      all_calls += (double)function->cost.count;
  }
  if (counted_only > 0)
    printf("# Counted-only functions cost an increment for each call, and stay: %u.\n",
           counted_only);
  if (sampled > 0)
    printf("# Sampled functions stay, as samples can miss rare long calls: %u. To judge them, run "
           "without PAPIINSTR_SAMPLE.\n",
           sampled);
  for (unsigned i = 0; i < suggestions->len; i++) {
    kept += suggestion_at(suggestions, i)->obstacle == named;
    if (!suggestion_at(suggestions, i)->obstacle) {
      dropped++;
      dropped_calls += (double)suggestion_at(suggestions, i)->function->cost.count;
    }
  }
  if (kept > 0)
    printf("# Short functions that your rules name stay: %u. @count-only or PAPIINSTR_SAMPLE makes "
           "them\n# cheaper, and --all drops them too.\n",
           kept);
  if (dropped == 0) {
    puts("# There is none to drop.\n"
         "!(none)  # so that rules which you append add to the default, and do not replace it");
    return;
  }
  double saved_ns = dropped_calls * result_probe_ns(result);
  double recorded_ns = result->sampled ? 0 : g_ascii_strtod(result_fact(result, "probes_ns"), NULL);
  double all_ns = fmax(all_calls * result_probe_ns(result), recorded_ns);
  g_autofree char *saved = text_duration(saved_ns);
  g_autofree char *all = text_duration(all_ns);
  printf("# Dropping %u of %u functions saves %.1f%% of the overhead: about %s of %s%s.\n", dropped,
         result->functions->len, all_ns > 0 ? 100 * saved_ns / all_ns : 0, saved, all,
         result->sampled ? " without sampling" : "");
  puts("# Rebuild with these rules in your filter. PAPIINSTR_FILTER takes them too, but probes "
       "that\n"
       "# are only switched off still keep loops from being optimized.");
}

static void print_suggestion(const struct suggestion *suggestion) {
  const struct function *function = suggestion->function;
  g_autofree char *label = text_printable(function->label);
  g_autofree char *calls = text_count((double)function->cost.count);
  g_autofree char *each = text_duration(suggestion->call_ns);
  if (suggestion->obstacle)
    printf("# %s (%s calls of %s) stays: %s\n", label, calls, each, suggestion->obstacle);
  else
    printf("%-32s # %s: %s calls of %s\n", suggestion->rule, label, calls, each);
}

int command_suggest(int argc, char **argv) {
  struct request request = {.shorter_than_ns = NAN, .min_calls = 1000};
  int first_path;
  argp_parse(&parser, argc, argv, 0, &first_path, &request);
  g_autoptr(GPtrArray) directories = result_find(argv + first_path, (size_t)(argc - first_path));
  window_say(directories);
  /* One directory has its percentiles already. */
  struct result *result = result_load(directories, directories->len > 1 ? LOAD_HISTOGRAMS : 0);
  if (*result_fact(result, "model"))
    die("simulated results have no times, and probes add nothing to their events");
  g_autofree char *advice = switched_off_advice(result);
  if (advice) {
    g_autofree char *line = text_printable(advice);
    printf("# %s\n", line);
  }
  if (option_measure(result, NULL) == MEASURE_COUNT && !advice)
    die("the results have no times: every function was only counted, so there are no probes to "
        "drop");
  if (isnan(result_probe_ns(result)))
    die("run.csv does not say what a probe costs (probe_inner:time_ns, probe_outer:time_ns)");
  if (isnan(request.shorter_than_ns))
    request.shorter_than_ns = PROBE_MULTIPLE * result_probe_ns(result);
  g_autoptr(GArray) suggestions = suggest(result, &request);
  g_autofree char *limit = text_duration(request.shorter_than_ns);
  printf("# Functions with at least %u calls that typically take less than %s.\n",
         request.min_calls, limit);
  print_saving(result, suggestions);
  for (unsigned i = 0; i < suggestions->len; i++)
    print_suggestion(suggestion_at(suggestions, i));
  result_free(result);
  return 0;
}
