/* A loop with no test at its top has its keyword's location only on a label there, or in Fortran on
 * the jump back. GCC drops both as it builds the control-flow graph, and if the body begins with
 * another loop, the two may even become one. So a pass before that puts a marker at the top. */
#ifndef PAPIINSTR_PLUGIN_PARTS_LOOP_KEYWORDS_H
#define PAPIINSTR_PLUGIN_PARTS_LOOP_KEYWORDS_H

#include "plugin/gcc.h"

namespace papiinstr {

opt_pass *make_loop_keyword_pass();

/* Takes the markers out of the current function. */
void take_keyword_markers();

/* Where the block had a marker, the location of that loop's keyword; else UNKNOWN_LOCATION. It
 * holds until the pass that took them ends. */
location_t keyword_of(basic_block top);

} // namespace papiinstr

#endif
