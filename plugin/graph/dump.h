/* Writes a function's graph and the decisions about its counters for -fdump-ipa-all. */
#ifndef PAPIINSTR_PLUGIN_GRAPH_DUMP_H
#define PAPIINSTR_PLUGIN_GRAPH_DUMP_H

#include "plugin/gcc.h"
#include "plugin/plan/steps.h"

namespace papiinstr {

void dump_plan(const std::string &function, const pi_probes &probes, unsigned first_counter);

} // namespace papiinstr

#endif
