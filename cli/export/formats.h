/* The formats of other tools. Each is written to standard output. */
#ifndef PAPIINSTR_CLI_EXPORT_FORMATS_H
#define PAPIINSTR_CLI_EXPORT_FORMATS_H

#include "cli/result/result.h"

struct export_options {
  const char *measure; /* null for the default */
  GPtrArray *patterns;
  bool call_graph;
};

void export_folded(const GPtrArray *directories, const struct export_options *options);
void export_callgrind(const GPtrArray *directories, const struct export_options *options);
void export_chrome(const GPtrArray *directories, const struct export_options *options);
void export_dot(const GPtrArray *directories, const struct export_options *options);

#endif
