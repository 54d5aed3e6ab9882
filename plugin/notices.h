/* Tells the runtime of calls that it cannot intercept: those that return twice, switch stacks,
 * set signal handlers or end the process. */
#ifndef PAPIINSTR_PLUGIN_NOTICES_H
#define PAPIINSTR_PLUGIN_NOTICES_H

#include "plugin/unit.h"

namespace papiinstr {

bool needs_notice(const gcall *call);

/* For the current function, whose calls are `calls`. */
void add_notices(const unit &owner, const std::vector<gcall *> &calls);

} // namespace papiinstr

#endif
