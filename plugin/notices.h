/* Tells the runtime of calls that it cannot intercept: those that return twice or switch stacks. */
#ifndef PAPIINSTR_PLUGIN_NOTICES_H
#define PAPIINSTR_PLUGIN_NOTICES_H

#include "plugin/unit.h"

namespace papiinstr {

gimple_seq notify(const unit &owner, pi_notice notice, tree argument, tree result = NULL_TREE);

bool needs_notice(const gcall *call);

/* `call` returns twice. `code` runs before the call, and not before its second return. */
void insert_before_first_return(gcall *call, gimple_seq code);

/* For the current function, whose calls are `calls`. */
void add_notices(const unit &owner, const std::vector<gcall *> &calls);

} // namespace papiinstr

#endif
