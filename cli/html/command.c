/* papiinstr html */
#include "cli/html/command.h"

#include "cli/base/message.h"
#include "cli/base/options.h"
#include "cli/html/calls.h"
#include "cli/html/graphs.h"
#include "cli/html/profile.h"
#include "cli/html/shell.h"
#include "cli/html/snapshots.h"
#include "cli/html/sources.h"
#include "cli/html/trace.h"
#include "cli/result/load.h"
#include "cli/result/window.h"
#include "cli/view/expression.h"
#include "cli/view/measure.h"
#include "cli/view/selection.h"
#include "cli/view/source.h"

#include <argp.h>
#include <stdlib.h>
#include <string.h>

enum {
  NO_SOURCE = 256
};

struct options {
  const char *output;
  GPtrArray *source_directories;
  bool no_source;
};

static error_t parse_option(int key, char *argument, struct argp_state *state) {
  struct options *options = state->input;
  if (key == 'o')
    options->output = argument;
  else if (key == 's')
    g_ptr_array_add(options->source_directories, option_directory(state, argument));
  else if (key == NO_SOURCE)
    options->no_source = true;
  else if (key == ARGP_KEY_SUCCESS && !options->output)
    argp_error(state, "name a file for the page with -o");
  else
    return ARGP_ERR_UNKNOWN;
  return 0;
}

static const struct argp parser = {
    .options =
        (const struct argp_option[]){
            {"output", 'o', "FILE", 0, "The page; - is standard output", 0},
            {"source-dir", 's', "DIR", 0, SOURCE_DIR_HELP, 0},
            {"no-source", NO_SOURCE, NULL, 0, "Put no source text in the page", 0},
            {0}},
    .parser = parse_option,
    .args_doc = "[PATH]... -o FILE",
    .doc = "Write one page that works offline: tables, charts, the flame graph, calls over time "
           "and control-flow graphs.\v" PATH_HELP,
    .children =
        (const struct argp_child[]){{.argp = &expression_parser}, {.argp = &window_parser}, {0}}};

/* The page takes the file's place in one step, which must not happen to a device or a link. */
static void save(const GString *page, const char *output) {
  g_autofree char *linked = realpath(output, NULL);
  const char *path = linked ? linked : output;
  if (g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_test(path, G_FILE_TEST_IS_REGULAR))
    die("%s is not a regular file; name one, or - for standard output", output);
  g_autoptr(GError) error = NULL;
  if (!g_file_set_contents(path, page->str, (gssize)page->len, &error))
    die("cannot write %s: %s", output, error->message);
}

int command_html(int argc, char **argv) {
  g_autoptr(GPtrArray) source_directories = g_ptr_array_new();
  struct options options = {.source_directories = source_directories};
  int first_path;
  argp_parse(&parser, argc, argv, 0, &first_path, &options);
  g_autoptr(GPtrArray) directories = result_find(argv + first_path, (size_t)(argc - first_path));
  struct result *result = load_for_viewing(directories, LOAD_ALL & ~LOAD_SITES);
  g_autoptr(GString) page = g_string_new(NULL);
  append_opening(page);
  append_graphs(page, result); /* first, while there is little memory for its workers to copy */
  append_lines(page, result);
  if (!options.no_source)
    append_sources(page, result, source_directories);
  append_profile(page, result);
  append_calls(page, result);
  append_trace(page, result, directories);
  append_snapshots(page, result, directories);
  append_closing(page);
  if (strcmp(options.output, "-") == 0)
    fwrite(page->str, 1, page->len, stdout);
  else
    save(page, options.output);
  result_free(result);
  return 0;
}
