/* papiinstr top */
#include "cli/top/command.h"

#include "cli/base/message.h"
#include "cli/base/options.h"
#include "cli/base/terminal.h"
#include "cli/top/screen.h"

#include <string.h>
#include <unistd.h>

struct request {
  struct watch watch;
  struct rates_view view;
  unsigned count;
};

enum {
  OPTION_BY = 0x100,
  OPTION_COUNT,
};

static error_t parse_option(int key, char *argument, struct argp_state *state) {
  struct request *request = state->input;
  switch (key) {
  case 'n':
    request->view.most = option_count(state, argument);
    return 0;
  case 's':
    g_free(request->view.sort);
    request->view.sort = g_strdup(argument);
    return 0;
  case 'r':
    request->view.reverse = true;
    return 0;
  case 'f':
    selection_add(&request->view.selection, state, argument);
    return 0;
  case OPTION_BY:
    if (strcmp(argument, "thread") != 0)
      argp_error(state, "--by takes thread");
    request->view.by_thread = true;
    return 0;
  case OPTION_COUNT:
    request->count = option_count(state, argument);
    return 0;
  case ARGP_KEY_ARG:
    request->watch.search.path = argument;
    return state->arg_num ? ARGP_ERR_UNKNOWN : 0;
  default:
    return ARGP_ERR_UNKNOWN;
  }
}

static const struct argp_option options[] = {
    {"top", 'n', "N", 0, "Rows in each table, in a pipe; 0 is all. Default: 20", 0},
    {"sort", 's', "COLUMN", 0,
     "name, calls, items, self_cpu (the default), cpu, p50, p99, max or an event", 0},
    {"reverse", 'r', NULL, 0, "Sort the other way", 0},
    {"filter", 'f', "RULE", 0, FILTER_HELP, 0},
    {"by", OPTION_BY, "thread", 0, "A row for each thread and function", 0},
    {"count", OPTION_COUNT, "N", 0, "End after N intervals. Default: 0, which is no limit", 0},
    {0}};

static const struct argp parser = {
    .options = options,
    .parser = parse_option,
    .args_doc = "[PATH]",
    .doc = "Show what processes that run with PAPIINSTR_INTERVAL did in their last interval. In a "
           "pipe it prints one table for each interval, until they end.\v" RUNNING_PATH_HELP,
    .children = (const struct argp_child[]){{.argp = &terminal_parser}, {0}}};

static void print_tables(struct request *request) {
  struct watch *watch = &request->watch;
  unsigned shown = 0;
  while (!watch->has_ended && (!request->count || shown < request->count)) {
    if (!watch_poll(watch)) {
      g_usleep((gulong)watch->poll_ms * 1000);
      continue;
    }
    if (shown++)
      putchar('\n');
    else
      rates_check(watch, &request->view);
    rates_print(watch, &request->view);
    if (fflush(stdout) != 0)
      return;
  }
  if (!shown)
    die("the process ended within its first interval");
}

int command_top(int argc, char **argv) {
  struct request request = {.view.most = 20};
  argp_parse(&parser, argc, argv, 0, NULL, &request);
  progress_disable();
  watch_start(&request.watch);
  if (!isatty(STDOUT_FILENO) || !screen_run(&request.watch, &request.view, request.count))
    print_tables(&request);
  watch_clear(&request.watch);
  selection_clear(&request.view.selection);
  g_free(request.view.sort);
  return 0;
}
