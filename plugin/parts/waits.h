/* The row `f [omp wait]`: a probe around each call in which libgomp may wait for other threads.
 * Waits pass no gate: it is the short ones that add up to a poor speed-up, and the thread that
 * others wait for would close the gate on them. Only a wait that is known to be none skips the
 * probes. */
#ifndef PAPIINSTR_PLUGIN_PARTS_WAITS_H
#define PAPIINSTR_PLUGIN_PARTS_WAITS_H

#include "plugin/unit.h"

namespace papiinstr {

/* For both, `function` is the current one and `body` is its site.
 *
 * A lock is tested first, and set only if it was taken, unless that call `must_be_made`. */
void add_wait_probes(unit &owner, cgraph_node *function, const site &body,
                     const std::vector<gcall *> &calls,
                     const std::function<bool(const gcall *)> &must_be_made);

/* At the end of a parallel region the threads wait inside libgomp, where no probe can be. So they
 * meet at a barrier just before, which leaves nothing to wait for there. Either all pass it or
 * none, by `starter` as in starters.h. It goes after the body's own probe. A thread
 * that is alone, or finds the region cancelled, skips it. */
void add_wait_for_team(unit &owner, cgraph_node *function, const site &body, tree starter);

} // namespace papiinstr

#endif
