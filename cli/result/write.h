/* Writes a result as the runtime would. */
#ifndef PAPIINSTR_CLI_RESULT_WRITE_H
#define PAPIINSTR_CLI_RESULT_WRITE_H

#include "cli/result/result.h"

/* Writes the files, traces aside, into `directory`, which is made if need be; run.csv last. A file
 * of the same name is replaced. */
void result_write(const struct result *result, const char *directory);

#endif
