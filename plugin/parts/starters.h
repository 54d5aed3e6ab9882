/* Puts an OpenMP region or task under the call path that started it, on whichever thread it runs.
 * That call path, the starter, travels with the construct's own data as one more firstprivate
 * variable, so GCC and libgomp copy it wherever they copy the rest. */
#ifndef PAPIINSTR_PLUGIN_PARTS_STARTERS_H
#define PAPIINSTR_PLUGIN_PARTS_STARTERS_H

#include "plugin/unit.h"

namespace papiinstr {

/* Adds the variable. It runs before GCC lays out the constructs' data. */
opt_pass *make_starter_pass();

/* Fills it in before each of `calls` that starts a region or task. */
void send_starters(const unit &owner, const std::vector<gcall *> &calls);

/* Null unless `function` is a region or task that is sent a starter. */
tree starter_field(tree function);

/* Goes around all other code of the current function, which has a starter_field. It sets `starter`,
 * which is the same on all threads of a team, and 0 if the starting thread measures nothing. */
void receive_starter(const unit &owner, tree starter);

/* Whether the function is a parallel region, which all threads of a team run, and no task. */
bool is_run_by_team(tree function);

} // namespace papiinstr

#endif
