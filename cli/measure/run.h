/* papiinstr run */
#ifndef PAPIINSTR_CLI_MEASURE_RUN_H
#define PAPIINSTR_CLI_MEASURE_RUN_H

int command_run(int argc, char **argv);

#endif
