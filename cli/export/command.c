/* papiinstr export */
#include "cli/export/command.h"

#include "cli/export/formats.h"
#include "cli/base/options.h"
#include "cli/view/selection.h"

#include <string.h>

#define FORMAT_NAMES "folded, callgrind, chrome or dot"

static const struct format {
  const char *name;
  void (*write)(const GPtrArray *directories, const struct export_options *options);
  bool takes_measure, draws;
} formats[] = {{"folded", export_folded, true, false},
               {"callgrind", export_callgrind, false, false},
               {"chrome", export_chrome, false, false},
               {"dot", export_dot, true, true}};

struct request {
  const struct format *format;
  struct export_options options;
};

enum {
  OPTION_FORMAT = 0x100,
  OPTION_CALL_GRAPH,
};

static const struct format *option_format(const struct argp_state *state, const char *name) {
  for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
    if (strcmp(formats[i].name, name) == 0)
      return &formats[i];
  argp_error(state, "'%s' is not " FORMAT_NAMES, name);
  return NULL;
}

static void check_request(const struct argp_state *state, const struct request *request) {
  const struct export_options *options = &request->options;
  if (!request->format)
    argp_error(state, "choose " FORMAT_NAMES " with --format");
  else if (options->measure && !request->format->takes_measure)
    argp_error(state, "%s holds every measure and takes no --measure", request->format->name);
  else if ((options->patterns->len || options->call_graph) && !request->format->draws)
    argp_error(state, "--filter and --call-graph are for dot");
  else if (options->patterns->len && options->call_graph)
    argp_error(state, "--filter picks control-flow graphs and does not go with --call-graph");
}

static error_t parse_option(int key, char *argument, struct argp_state *state) {
  struct request *request = state->input;
  switch (key) {
  case OPTION_FORMAT:
    request->format = option_format(state, argument);
    return 0;
  case 'm':
    request->options.measure = argument;
    return 0;
  case 'f':
    g_ptr_array_add(request->options.patterns, argument);
    return 0;
  case OPTION_CALL_GRAPH:
    request->options.call_graph = true;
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
    {"measure", 'm', "NAME", 0, "folded and dot: time (the default), calls or an event", 0},
    {"filter", 'f', "PATTERN", 0, "dot: " FILTER_HELP, 0},
    {"call-graph", OPTION_CALL_GRAPH, NULL, 0, "dot: who calls whom, not control flow", 0},
    {0}};

static const struct argp parser = {
    .options = options,
    .parser = parse_option,
    .args_doc = "--format FORMAT [PATH]...",
    .doc = "Write results to standard output for another tool.\v"
           "folded is for flame graphs, callgrind for KCachegrind, chrome for Perfetto (it needs a "
           "run with PAPIINSTR_TRACE=1) and dot for Graphviz.\n\n" PATH_HELP};

int command_export(int argc, char **argv) {
  g_autoptr(GPtrArray) patterns = g_ptr_array_new();
  struct request request = {.options.patterns = patterns};
  int first_path;
  argp_parse(&parser, argc, argv, 0, &first_path, &request);
  g_autoptr(GPtrArray) directories = result_find(argv + first_path, (size_t)(argc - first_path));
  request.format->write(directories, &request.options);
  return 0;
}
