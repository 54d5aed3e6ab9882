/* Folded stacks: "main;parse;next 1200", each call path with its self figure. */
#ifndef PAPIINSTR_CLI_EXPORT_FOLDED_H
#define PAPIINSTR_CLI_EXPORT_FOLDED_H

#include <glib.h>

void export_folded(const GPtrArray *directories, const char *measure_option);

#endif
