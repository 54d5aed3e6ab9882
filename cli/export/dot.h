/* Graphviz's dot: control-flow graphs where the result has them, else the call graph. */
#ifndef PAPIINSTR_CLI_EXPORT_DOT_H
#define PAPIINSTR_CLI_EXPORT_DOT_H

#include "cli/view/selection.h"

void export_dot(const GPtrArray *directories, const char *measure_option,
                const struct selection *selection, bool call_graph);

#endif
