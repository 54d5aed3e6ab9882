/* papiinstr selftest */
#ifndef PAPIINSTR_CLI_MEASURE_SELFTEST_H
#define PAPIINSTR_CLI_MEASURE_SELFTEST_H

int command_selftest(int argc, char **argv);

#endif
