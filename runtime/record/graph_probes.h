/* The probes on nodes and paths. */
#ifndef PAPIINSTR_RUNTIME_RECORD_GRAPH_PROBES_H
#define PAPIINSTR_RUNTIME_RECORD_GRAPH_PROBES_H

#include "common/abi.h"

/* Sets enter_graph, start_node, end_path and leave_graph. Measuring must have started. */
void pi_choose_graph_probes(struct pi_hooks *hooks);

#endif
