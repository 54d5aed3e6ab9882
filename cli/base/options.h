/* The arguments of options. */
#ifndef PAPIINSTR_CLI_BASE_OPTIONS_H
#define PAPIINSTR_CLI_BASE_OPTIONS_H

#include <argp.h>

/* Wrong usage unless the argument is a number from 0 up. */
unsigned option_count(const struct argp_state *state, const char *argument);
/* Wrong usage unless the argument, which it returns, names a directory. */
char *option_directory(const struct argp_state *state, char *argument);
/* `unit` may follow the number. */
double option_real(const struct argp_state *state, const char *argument, const char *unit);

#endif
