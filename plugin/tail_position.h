/* What the current function does between a call and its own end. The code is not optimized yet, so
 * these foresee which calls GCC can turn into jumps. */
#ifndef PAPIINSTR_PLUGIN_TAIL_POSITION_H
#define PAPIINSTR_PLUGIN_TAIL_POSITION_H

#include "plugin/gcc.h"

namespace papiinstr {

/* Whether an exception from `call` leaves the function with no code run on the way. */
bool throws_straight_out(gimple *call);

/* The assignments between locals that follow the call, and last the return; empty if anything else
 * comes between. */
std::vector<gimple *> straight_way_out(gcall *call);
bool returns_result_unchanged(const gcall *call, const std::vector<gimple *> &rest);

/* As in `return done || f(x)`: each branch after the call returns what the call returned. */
bool is_tested_and_returned(gcall *call);

} // namespace papiinstr

#endif
