/* In C and C++, a `do` loop or a loop with no test has only a label at its top. GCC drops that as
 * it builds the control-flow graph, and with it the loop's line. If the body begins with another
 * loop, the two even become one. So a pass before that puts a marker there. */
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
