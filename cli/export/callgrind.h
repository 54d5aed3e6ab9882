/* Valgrind's callgrind format: self figures for each function, inclusive ones for each call. */
#ifndef PAPIINSTR_CLI_EXPORT_CALLGRIND_H
#define PAPIINSTR_CLI_EXPORT_CALLGRIND_H

#include <glib.h>

void export_callgrind(const GPtrArray *directories);

#endif
