/* papiinstr merge */
#ifndef PAPIINSTR_CLI_MERGE_H
#define PAPIINSTR_CLI_MERGE_H

int command_merge(int argc, char **argv);

#endif
