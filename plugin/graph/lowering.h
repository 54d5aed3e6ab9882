/* Turns the markers of counters.h into code that adds to the running thread's counters. */
#ifndef PAPIINSTR_PLUGIN_GRAPH_LOWERING_H
#define PAPIINSTR_PLUGIN_GRAPH_LOWERING_H

#include "plugin/graph/counters.h"
#include "plugin/unit.h"

namespace papiinstr {

/* Call it once `owner` is defined. The passes below do nothing until then. */
void hand_over_counters(const unit &owner, const counters &all);

/* With link-time optimization, the compiler that optimizes may not have the plugin. This pass then
 * does the work of all the others, after early inlining and before the code is written out. */
opt_pass *make_early_lowering_pass();

/* For PLUGIN_ALL_IPA_PASSES_END. */
void survey_counters(void *event, void *data);
/* Runs after inlining and before loops are optimized. */
opt_pass *make_sum_pass();
/* Runs after the last optimization of GIMPLE. */
opt_pass *make_lowering_pass();

} // namespace papiinstr

#endif
