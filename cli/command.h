/* The subcommands. Each gets its own arguments, with "papiinstr NAME" as argv[0], parses them with
 * argp (which exits with 2 on wrong usage) and returns the exit status. main checks that standard
 * output was written. */
#ifndef PAPIINSTR_CLI_COMMAND_H
#define PAPIINSTR_CLI_COMMAND_H

int command_run(int argc, char **argv);
int command_events(int argc, char **argv);
int command_info(int argc, char **argv);
int command_html(int argc, char **argv);
int command_report(int argc, char **argv);
int command_merge(int argc, char **argv);
int command_diff(int argc, char **argv);
int command_export(int argc, char **argv);
int command_suggest(int argc, char **argv);

#endif
