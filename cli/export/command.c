/* papiinstr export */
#include "cli/export/command.h"

#include "cli/export/callgrind.h"
#include "cli/export/chrome.h"
#include "cli/export/dot.h"
#include "cli/export/folded.h"
#include "cli/result/load.h"
#include "cli/result/window.h"
#include "cli/view/selection.h"

#include <string.h>

#define FORMAT_NAMES "folded, callgrind, chrome or dot"

enum format {
  FOLDED,
  CALLGRIND,
  CHROME,
  DOT,
  NO_FORMAT,
};

static const char *const format_names[] = {"folded", "callgrind", "chrome", "dot"};

struct request {
  enum format format;
  const char *measure; /* null for the default */
  struct selection selection;
  bool call_graph;
};

enum {
  OPTION_FORMAT = 0x100,
  OPTION_CALL_GRAPH,
};

static enum format option_format(const struct argp_state *state, const char *name) {
  for (enum format format = FOLDED; format < NO_FORMAT; format++)
    if (strcmp(format_names[format], name) == 0)
      return format;
  argp_error(state, "'%s' is not " FORMAT_NAMES, name);
  return NO_FORMAT;
}

static void check_request(const struct argp_state *state, const struct request *request) {
  if (request->format == NO_FORMAT)
    argp_error(state, "choose " FORMAT_NAMES " with --format");
  else if (request->measure && request->format != FOLDED && request->format != DOT)
    argp_error(state, "%s holds every measure and takes no --measure",
               format_names[request->format]);
  else if ((request->selection.rules || request->call_graph) && request->format != DOT)
    argp_error(state, "--filter and --call-graph are for dot");
  else if (request->selection.rules && request->call_graph)
    argp_error(state, "--filter picks control-flow graphs and does not go with --call-graph");
}

static error_t parse_option(int key, char *argument, struct argp_state *state) {
  struct request *request = state->input;
  switch (key) {
  case OPTION_FORMAT:
    request->format = option_format(state, argument);
    return 0;
  case 'm':
    request->measure = argument;
    return 0;
  case 'f':
    selection_add(&request->selection, state, argument);
    return 0;
  case OPTION_CALL_GRAPH:
    request->call_graph = true;
    return 0;
  case ARGP_KEY_SUCCESS:
    check_request(state, request);
    return 0;
  default:
    return ARGP_ERR_UNKNOWN;
  }
}

static const struct argp_option options[] = {
    {"format", OPTION_FORMAT, "FORMAT", 0, FORMAT_NAMES, 0},
    {"measure", 'm', "NAME", 0,
     "folded and dot: time (the default), cpu, off_cpu, calls or an event", 0},
    {"filter", 'f', "RULE", 0, "dot: " FILTER_HELP, 0},
    {"call-graph", OPTION_CALL_GRAPH, NULL, 0, "dot: who calls whom, not control flow", 0},
    {0}};

static const struct argp parser = {
    .options = options,
    .parser = parse_option,
    .args_doc = "--format FORMAT [PATH]...",
    .doc = "Write results to standard output for another tool.\v"
           "folded is for flame graphs, callgrind for KCachegrind, chrome for Perfetto (it needs a "
           "run with PAPIINSTR_TRACE=1) and dot for Graphviz.\n\n" PATH_HELP,
    .children = (const struct argp_child[]){{.argp = &window_parser}, {0}}};

int command_export(int argc, char **argv) {
  struct request request = {.format = NO_FORMAT};
  int first_path;
  argp_parse(&parser, argc, argv, 0, &first_path, &request);
  g_autoptr(GPtrArray) directories = result_find(argv + first_path, (size_t)(argc - first_path));
  window_say(directories);
  if (request.format == FOLDED)
    export_folded(directories, request.measure);
  else if (request.format == CALLGRIND)
    export_callgrind(directories);
  else if (request.format == CHROME)
    export_chrome(directories);
  else
    export_dot(directories, request.measure, &request.selection, request.call_graph);
  selection_clear(&request.selection);
  return 0;
}
