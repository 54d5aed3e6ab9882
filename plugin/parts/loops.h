/* profile=loop. A loop is measured as a call is, from the edges that enter it to those that leave
 * it. Its rounds are an inline counter, which sums.h keeps in a register or works out from the
 * bounds, so the loop is optimized as it would be without. */
#ifndef PAPIINSTR_PLUGIN_PARTS_LOOPS_H
#define PAPIINSTR_PLUGIN_PARTS_LOOPS_H

#include "plugin/graph/counters.h"
#include "plugin/parts/constructs.h"
#include "plugin/unit.h"

namespace papiinstr {

/* `function` is the current one. `body` is its site, with the profile that the user asked for. */
void add_loop_probes(unit &owner, counters &counts, cgraph_node *function, const site &body,
                     const std::vector<openmp_loop> &constructs);

} // namespace papiinstr

#endif
