/* papiinstr suggest */
#ifndef PAPIINSTR_CLI_SUGGEST_H
#define PAPIINSTR_CLI_SUGGEST_H

int command_suggest(int argc, char **argv);

#endif
