/* papiinstr merge */
#include "cli/merge.h"

#include "cli/base/message.h"
#include "cli/result/load.h"
#include "cli/result/window.h"
#include "cli/result/write.h"

#include <argp.h>

static error_t parse_option(int key, char *argument, struct argp_state *state) {
  char **output = state->input;
  if (key == 'o')
    *output = argument;
  else if (key == ARGP_KEY_NO_ARGS)
    argp_error(state, "name the results to merge");
  else if (key == ARGP_KEY_SUCCESS && !*output)
    argp_error(state, "name a directory for the sum with -o");
  else
    return ARGP_ERR_UNKNOWN;
  return 0;
}

static const struct argp parser = {
    .options =
        (const struct argp_option[]){
            {"output", 'o', "DIR", 0, "A new or empty directory for the sum", 0}, {0}},
    .parser = parse_option,
    .args_doc = "-o DIR PATH...",
    .doc = "Sum runs or MPI ranks into one result, which every command reads.\v"
           "Each PATH is a result or a directory of results. Traces are not copied. With --from "
           "or --to, the result is of that window alone, which diff can then compare with another.",
    .children = (const struct argp_child[]){{.argp = &window_parser}, {0}}};

static void refuse_to_overwrite(const char *directory) {
  g_autoptr(GDir) entries = g_dir_open(directory, 0, NULL);
  if (entries && g_dir_read_name(entries))
    die("%s is not empty; remove it or name another directory", directory);
}

static void say_what_is_not_summed(const struct result *result) {
  unsigned rebuilt = 0;
  const struct function *example = NULL;
  for (unsigned i = 0; i < result->functions->len; i++) {
    const struct function *function = result->functions->pdata[i];
    if (function->graphs && function->graphs->next) {
      rebuilt++;
      example = function;
    }
  }
  if (example)
    say("graphs from different builds are kept apart for %s (%u in all)", example->label, rebuilt);
}

int command_merge(int argc, char **argv) {
  char *output = NULL;
  int first_path;
  argp_parse(&parser, argc, argv, 0, &first_path, (void *)&output);
  refuse_to_overwrite(output);
  g_autoptr(GPtrArray) directories = result_find(argv + first_path, (size_t)(argc - first_path));
  window_say(directories);
  struct result *result = result_load(directories, LOAD_ALL);
  result_write(result, output);
  say_what_is_not_summed(result);
  result_free(result);
  return 0;
}
