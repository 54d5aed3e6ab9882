#ifndef PAPIINSTR_CLI_TOP_COMMAND_H
#define PAPIINSTR_CLI_TOP_COMMAND_H

int command_top(int argc, char **argv);

#endif
