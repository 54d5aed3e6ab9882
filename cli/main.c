/* Picks the subcommand. Each gets its own arguments, with "papiinstr NAME" as argv[0], parses them
 * with argp (which exits with 2 on wrong usage) and returns the exit status. */
#include "cli/base/message.h"
#include "cli/base/variables.h"
#include "cli/ctl.h"
#include "cli/diff/command.h"
#include "cli/export/command.h"
#include "cli/html/command.h"
#include "cli/measure/events.h"
#include "cli/measure/info.h"
#include "cli/measure/run.h"
#include "cli/measure/selftest.h"
#include "cli/merge.h"
#include "cli/report/command.h"
#include "cli/snapshots.h"
#include "cli/suggest.h"
#include "cli/top/command.h"

#include <argp.h>
#include <errno.h>
#include <glib.h>
#include <string.h>

struct command {
  const char *name;
  int (*run)(int argc, char **argv);
  const char *summary;
};

static const struct command commands[] = {
    {"run", command_run, "count a whole program and its calipers"},
    {"events", command_events, "what counts on this machine, and why the rest does not"},
    {"info", command_info, "facts about the CPU and an executable"},
    {"selftest", command_selftest, "check this machine's counters and probes against known loops"},
    {"report", command_report, "show the costliest functions, calls and paths"},
    {"top", command_top, "watch a running process, interval by interval"},
    {"ctl", command_ctl, "pause or resume a running process, or have it keep a snapshot"},
    {"snapshots", command_snapshots, "list the snapshots that --from and --to can name"},
    {"merge", command_merge, "sum runs or MPI ranks into one result"},
    {"diff", command_diff, "show what changed between two results"},
    {"export", command_export, "write folded stacks, callgrind, Chrome trace or dot"},
    {"suggest", command_suggest, "write a filter that drops the shortest functions"},
    {"html", command_html, "write one page with charts, the flame graph and control flow"},
};

struct choice {
  const struct command *command;
  int position;
};

static error_t parse_command(int key, char *argument, struct argp_state *state) {
  struct choice *choice = state->input;
  if (key == ARGP_KEY_NO_ARGS)
    argp_error(state, "no command given");
  if (key != ARGP_KEY_ARG)
    return ARGP_ERR_UNKNOWN;
  for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
    if (strcmp(commands[i].name, argument) == 0)
      choice->command = &commands[i];
  if (!choice->command)
    argp_error(state, "unknown command '%s'", argument);
  choice->position = state->next - 1;
  state->next = state->argc;
  return 0;
}

static struct choice choose_command(int argc, char **argv) {
  struct argp_option options[G_N_ELEMENTS(commands) + 3] = {{.doc = "Commands:"}};
  for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
    options[i + 1] = (struct argp_option){.name = commands[i].name,
                                          .flags = OPTION_DOC | OPTION_NO_USAGE,
                                          .doc = commands[i].summary,
                                          .group = 1};
  options[G_N_ELEMENTS(commands) + 1] = (struct argp_option){.doc = "Options:", .group = -1};
  g_autofree char *environment = variables_help();
  g_autofree char *doc = g_strconcat("Measure programs and read papiinstr's results.\v'papiinstr "
                                     "COMMAND --help' describes each command.\n\n",
                                     environment, NULL);
  const struct argp parser = {
      .options = options, .parser = parse_command, .args_doc = "COMMAND [ARG]...", .doc = doc};
  struct choice choice = {0};
  argp_parse(&parser, argc, argv, ARGP_IN_ORDER, NULL, &choice);
  return choice;
}

/* Not an assignment in main: argp finds it by name, so it must be exported. */
__attribute__((visibility("default"))) const char *argp_program_version =
    "papiinstr " PAPIINSTR_VERSION;

int main(int argc, char **argv) {
  argp_err_exit_status = EXIT_USAGE;
  struct choice choice = choose_command(argc, argv);
  g_autofree char *title = g_strconcat("papiinstr ", choice.command->name, NULL);
  argv[choice.position] = title;
  int status = choice.command->run(argc - choice.position, argv + choice.position);
  if (fflush(stdout) != 0 || ferror(stdout))
    die("cannot write to standard output: %s", strerror(errno));
  return status;
}
