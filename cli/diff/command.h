/* papiinstr diff */
#ifndef PAPIINSTR_CLI_DIFF_COMMAND_H
#define PAPIINSTR_CLI_DIFF_COMMAND_H

int command_diff(int argc, char **argv);

#endif
