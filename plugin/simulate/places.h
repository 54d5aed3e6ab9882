/* Which function and line a statement belongs to, after inlining. A function's names ride on an
 * attribute, which reaches the link-time compiler too and also says that it is to be simulated. */
#ifndef PAPIINSTR_PLUGIN_SIMULATE_PLACES_H
#define PAPIINSTR_PLUGIN_SIMULATE_PLACES_H

#include "plugin/gcc.h"

#include "plugin/unit.h"

namespace papiinstr {

/* `body` is the function's site, or null. */
void mark_for_simulation(tree function, const site *body);
bool is_marked_for_simulation(tree function);
/* A call of an extern template or an extern inline function goes to a copy that may be prebuilt. */
bool is_simulated_when_called(tree function);

/* The label of the statement's pi_code_place, which is written out if it is new. Code that is
 * inlined from a system header belongs to the line that called it. */
std::string place_label(const gimple *statement);
/* The same for the current function's first line. */
std::string entry_label();

} // namespace papiinstr

#endif
