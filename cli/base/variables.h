/* The PAPIINSTR_* variables, as an instrumented program would understand them. */
#ifndef PAPIINSTR_CLI_BASE_VARIABLES_H
#define PAPIINSTR_CLI_BASE_VARIABLES_H

#include "common/options.h"

/* Bad values are ignored in silence: the program that they are meant for names them. */
const struct pi_options *variables(void);

/* Our environment, less all that configures the runtime. Free it with g_strfreev. */
char **environment_without_variables(void);

/* For --help: a heading, and two lines for each variable. The caller frees it. */
char *variables_help(void);

#endif
