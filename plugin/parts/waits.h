/* The row `f [omp wait]`: a probe around each call in which libgomp may wait for other threads.
 * Waits are always timed, since it is the short ones that add up to a poor speed-up. */
#ifndef PAPIINSTR_PLUGIN_PARTS_WAITS_H
#define PAPIINSTR_PLUGIN_PARTS_WAITS_H

#include "plugin/unit.h"

namespace papiinstr {

/* For both, `function` is the current one and `body` is its site. */
void add_wait_probes(unit &owner, cgraph_node *function, const site &body,
                     const std::vector<gcall *> &calls,
                     const std::function<bool(const gcall *)> &must_be_made = nullptr);

/* At the end of a parallel region the threads wait inside libgomp, where no probe can be. So they
 * meet at a barrier just before, which leaves nothing to wait for there. Either all pass it or
 * none, by `starter` as in starters.h. It goes after the body's own probe. A region that
 * can be cancelled gets none. */
void add_wait_for_team(unit &owner, cgraph_node *function, const site &body, tree starter);

} // namespace papiinstr

#endif
