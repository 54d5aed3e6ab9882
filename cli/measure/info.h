/* papiinstr info */
#ifndef PAPIINSTR_CLI_MEASURE_INFO_H
#define PAPIINSTR_CLI_MEASURE_INFO_H

int command_info(int argc, char **argv);

#endif
