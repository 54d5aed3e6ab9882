/* Redirects the accesses to the unit's counters to the running thread's copy. */
#ifndef PAPIINSTR_PLUGIN_GRAPH_LOWERING_H
#define PAPIINSTR_PLUGIN_GRAPH_LOWERING_H

#include "plugin/graph/counters.h"
#include "plugin/unit.h"

namespace papiinstr {

/* Call it once `owner` is defined. It lowers `functions` now, or leaves that to the passes. */
void hand_over_counters(const unit &owner, const counters &all,
                        const std::vector<cgraph_node *> &functions);

/* For PLUGIN_ALL_IPA_PASSES_END. */
void survey_counters(void *event, void *data);
/* Runs after inlining and before stores are moved out of loops. */
opt_pass *make_loop_pass();
/* Runs after the last optimization of GIMPLE. */
opt_pass *make_lowering_pass();

} // namespace papiinstr

#endif
