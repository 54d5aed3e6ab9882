/* papiinstr report */
#include "cli/report/command.h"

#include "cli/base/message.h"
#include "cli/base/options.h"
#include "cli/base/order.h"
#include "cli/base/text.h"
#include "cli/report/functions.h"
#include "cli/report/imbalance.h"
#include "cli/report/items.h"
#include "cli/report/lines.h"
#include "cli/report/paths.h"
#include "cli/report/percentiles.h"
#include "cli/report/slowest.h"
#include "cli/report/tree.h"
#include "cli/result/facts.h"
#include "cli/result/load.h"
#include "cli/result/window.h"
#include "cli/view/caveats.h"
#include "cli/view/expression.h"
#include "cli/view/measure.h"
#include "cli/view/selection.h"
#include "cli/view/source.h"

#include <string.h>

#define VIEW_NAMES                                                                                 \
  "functions, items, values, lines, waiting, imbalance, threads, sites, tree, paths, nodes, "      \
  "edges "                                                                                         \
  "and slowest"

enum view_bit {
  VIEW_FUNCTIONS = 1,
  VIEW_WAITING = 2,
  VIEW_THREADS = 4,
  VIEW_SITES = 8,
  VIEW_TREE = 16,
  VIEW_PATHS = 32,
  VIEW_NODES = 64,
  VIEW_EDGES = 128,
  VIEW_LINES = 256,
  VIEW_IMBALANCE = 512,
  VIEW_ITEMS = 1024,
  VIEW_VALUES = 2048,
  VIEW_SLOWEST = 4096,
};

static const struct view {
  const char *name;
  enum view_bit bit;
  unsigned parts;
  bool (*print)(const struct result *result, const struct report_options *options);
  const char *if_empty;
} views[] = {
    {"functions", VIEW_FUNCTIONS, 0, view_functions,
     "no function or region with profile=function ran"},
    {"items", VIEW_ITEMS, LOAD_VALUES, view_items,
     "items need a build with items= or profile=loop"},
    {"values", VIEW_VALUES, LOAD_VALUES, view_values,
     "values need a build with by=, and no count-only"},
    {"lines", VIEW_LINES, LOAD_LINES, view_lines, "lines need a build with simulate"},
    {"waiting", VIEW_WAITING, 0, view_waiting, "no function has time off the CPU"},
    {"imbalance", VIEW_IMBALANCE, LOAD_CALLPATHS, view_imbalance,
     "imbalance needs uneven times of several threads, or of the ranks of one job"},
    {"threads", VIEW_THREADS, LOAD_SITES, view_threads, "no thread has figures"},
    {"sites", VIEW_SITES, LOAD_SITES, view_sites, "no site ran"},
    {"tree", VIEW_TREE, LOAD_CALLPATHS, view_tree, "a tree needs timed calls"},
    {"paths", VIEW_PATHS, LOAD_GRAPHS, view_paths, "paths need profile=path"},
    {"nodes", VIEW_NODES, LOAD_GRAPHS, view_nodes, "nodes need profile=node"},
    {"edges", VIEW_EDGES, LOAD_GRAPHS, view_edges, "edges need profile=edge"},
    {"slowest", VIEW_SLOWEST, LOAD_SLOWEST, view_slowest,
     "slowest calls need timed calls, and results of format 2"},
};

struct request {
  struct report_options options;
  unsigned views; /* 0 for the default */
  bool by_rank;
};

enum {
  OPTION_SHOW = 0x100,
  OPTION_BY,
  OPTION_SOURCE,
  OPTION_SOURCE_DIR,
  OPTION_INSIDE,
};

static unsigned option_views(const struct argp_state *state, const char *list) {
  g_auto(GStrv) names = g_strsplit(list, ",", -1);
  unsigned bits = 0;
  for (char **name = names; *name; name++) {
    size_t i = 0;
    while (i < G_N_ELEMENTS(views) && strcmp(views[i].name, *name) != 0)
      i++;
    if (i == G_N_ELEMENTS(views))
      argp_error(state, "'%s' is not one of " VIEW_NAMES, *name);
    else
      bits |= views[i].bit;
  }
  return bits;
}

static error_t parse_option(int key, char *argument, struct argp_state *state) {
  struct request *request = state->input;
  switch (key) {
  case 'n':
    request->options.top = request->options.top_lines = option_count(state, argument);
    return 0;
  case 's':
    request->options.sort = argument;
    return 0;
  case 'r':
    request->options.reverse = true;
    return 0;
  case 'c':
    request->options.columns = argument;
    return 0;
  case 'f':
    selection_add(&request->options.selection, state, argument);
    return 0;
  case OPTION_SOURCE:
    request->options.sourced_paths = option_count(state, argument);
    return 0;
  case OPTION_INSIDE:
    request->options.opened_calls = option_count(state, argument);
    return 0;
  case OPTION_SOURCE_DIR:
    g_ptr_array_add(request->options.source_directories, option_directory(state, argument));
    return 0;
  case OPTION_SHOW:
    request->views |= option_views(state, argument);
    return 0;
  case OPTION_BY:
    if (strcmp(argument, "thread") == 0)
      request->views |= VIEW_THREADS;
    else if (strcmp(argument, "rank") == 0)
      request->by_rank = true;
    else
      argp_error(state, "--by takes thread or rank");
    return 0;
  default:
    return ARGP_ERR_UNKNOWN;
  }
}

static const struct argp_option options[] = {
    {"top", 'n', "N", 0, "Rows in each table; 0 is all. Default: 20, and 10 lines", 0},
    {"sort", 's', "COLUMN", 0, "Largest first. Default: self_cpu, the time on the CPU", 0},
    {"reverse", 'r', NULL, 0, "Sort the other way", 0},
    {"columns", 'c', "LIST", 0, "Show these columns, comma-separated", 0},
    {"filter", 'f', "RULE", 0, FILTER_HELP, 0},
    {"show", OPTION_SHOW, "LIST", 0, "Any of " VIEW_NAMES, 0},
    {"by", OPTION_BY, "thread|rank", 0, "A table for each thread, or for each process", 0},
    {"source", OPTION_SOURCE, "N", 0, "Print the source of the first N paths. Default: 3", 0},
    {"inside", OPTION_INSIDE, "N", 0,
     "Print the traced calls inside the first N slowest calls. Default: 3", 0},
    {"source-dir", OPTION_SOURCE_DIR, "DIR", 0, SOURCE_DIR_HELP, 0},
    {0}};

static const struct argp parser = {
    .options = options,
    .parser = parse_option,
    .args_doc = "[PATH]...",
    .doc = "Show the costliest functions, the call tree and the hottest paths.\v" PATH_HELP "\n\n"
           "A COLUMN is one of functions.csv, such as calls, time, self_PAPI_L2_DCM or p99; a "
           "measure with /call, /item or % after it; busy_time/item or busy_p99 for the calls that "
           "had items; self_EVENT/ki for misses in a thousand "
           "instructions; ipc; or branch_miss_rate.",
    .children = (const struct argp_child[]){
        {.argp = &window_parser}, {.argp = &expression_parser}, {.argp = &terminal_parser}, {0}}};

static void append_fact(GString *text, const struct result *result, const char *key,
                        const char *lead) {
  const char *value = result_fact(result, key);
  if (*value && strcmp(value, "mixed") != 0)
    g_string_append_printf(text, ", %s %s", lead, value);
}

static void print_run(const struct result *result, const char *source) {
  terminal_line(STYLE_BOLD, "%s", result_fact(result, "command"));
  g_autoptr(GString) text = g_string_new(source);
  if (result->processes > 1)
    g_string_append_printf(text, ", sum of %" G_GINT64_FORMAT " processes", result->processes);
  else
    append_fact(text, result, "rank", "rank");
  append_fact(text, result, "host", "on");
  if (*result_fact(result, "elapsed_ns")) {
    g_autofree char *elapsed = text_duration(g_ascii_strtod(result_fact(result, "elapsed_ns"), 0));
    g_string_append_printf(text, ", %s %s", result->processes > 1 ? "the longest ran" : "ran",
                           elapsed);
  }
  terminal_line(STYLE_PLAIN, "%s", text->str);
}

static void print_caveats(const struct result *result) {
  g_autoptr(GArray) caveats = caveats_of(result);
  for (unsigned i = 0; i < caveats->len; i++) {
    const struct caveat *caveat = &g_array_index(caveats, struct caveat, i);
    terminal_line(caveat->is_serious ? STYLE_BAD : STYLE_PLAIN, "%s", caveat->text);
  }
  for (unsigned i = 0; i < result->notes->len; i++)
    terminal_line(STYLE_PLAIN, "Note: %s", (char *)result->notes->pdata[i]);
}

static unsigned chosen_views(const struct request *request) {
  if (request->views)
    return request->views;
  return VIEW_FUNCTIONS | VIEW_ITEMS |
         (request->by_rank ? 0 : VIEW_VALUES | VIEW_LINES | VIEW_TREE | VIEW_PATHS);
}

/* Returns whether there was any row to show. */
static bool report(struct request *request, const GPtrArray *directories) {
  unsigned parts = histograms_are_wanted(directories, &request->options) ? LOAD_HISTOGRAMS : 0;
  if (request->options.columns || request->options.sort || expression_definitions()->len > 0)
    parts |= LOAD_VALUES; /* they may name the figures of busy calls */
  for (size_t i = 0; i < G_N_ELEMENTS(views); i++)
    parts |= chosen_views(request) & views[i].bit ? views[i].parts : 0;
  struct result *result = load_for_viewing(directories, parts);
  request->options.directories = directories;
  request->options.items_apart = chosen_views(request) & VIEW_ITEMS;
  listing_check_options(result, &request->options);
  g_autofree char *several = g_strdup_printf("%u results", directories->len);
  print_run(result, directories->len == 1 ? directories->pdata[0] : several);
  print_caveats(result);
  unsigned chosen = chosen_views(request), printed = 0;
  if (!request->views && result_has_waiting(result))
    chosen |= VIEW_WAITING;
  for (size_t i = 0; i < G_N_ELEMENTS(views); i++) {
    if (!request->views && views[i].bit == VIEW_IMBALANCE)
      view_notable_imbalance(result, &request->options);
    if (chosen & views[i].bit && views[i].print(result, &request->options))
      printed |= views[i].bit;
  }
  if (!request->views && !(printed & VIEW_PATHS) && view_nodes(result, &request->options))
    printed |= VIEW_NODES;
  if (!request->views && !request->by_rank)
    point_to_slowest(result, &request->options);
  result_free(result);
  return printed != 0;
}

struct process {
  int64_t rank;
  char *directory;
};

static int by_rank(gconstpointer first, gconstpointer second) {
  const struct process *a = first, *b = second;
  return ASCENDING(a->rank, b->rank);
}

static bool report_each_rank(struct request *request, const GPtrArray *directories) {
  g_autoptr(GArray) processes = g_array_new(FALSE, FALSE, sizeof(struct process));
  for (unsigned i = 0; i < directories->len; i++) {
    struct process process = {.directory = directories->pdata[i]};
    struct result *facts = facts_read(process.directory);
    if (facts->processes > 1)
      die("%s is a sum and cannot be split by rank; name the results it was merged from",
          process.directory);
    process.rank = g_ascii_strtoll(result_fact(facts, "rank"), NULL, 10);
    g_array_append_val(processes, process);
    result_free(facts);
  }
  g_array_sort(processes, by_rank);
  bool printed = false;
  for (unsigned i = 0; i < processes->len; i++) {
    g_autoptr(GPtrArray) one = g_ptr_array_new();
    g_ptr_array_add(one, g_array_index(processes, struct process, i).directory);
    if (i > 0)
      putchar('\n');
    printed |= report(request, one);
  }
  return printed;
}

int command_report(int argc, char **argv) {
  g_autoptr(GPtrArray) source_directories = g_ptr_array_new();
  struct request request = {.options = {.source_directories = source_directories,
                                        .top = 20,
                                        .top_lines = 10,
                                        .sourced_paths = 3,
                                        .opened_calls = 3}};
  int first_path;
  argp_parse(&parser, argc, argv, 0, &first_path, &request);
  g_autoptr(GPtrArray) directories = result_find(argv + first_path, (size_t)(argc - first_path));
  if ((request.by_rank ? report_each_rank : report)(&request, directories)) {
    selection_clear(&request.options.selection);
    return 0;
  }
  fflush(stdout);
  if (request.options.selection.rules)
    die(NOTHING_SELECTED);
  for (size_t i = 0; i < G_N_ELEMENTS(views); i++)
    if (request.views & views[i].bit)
      die("the results have no rows of that kind: %s", views[i].if_empty);
  die("no instrumented function or region ran");
}
