/* A part of a function that has a row of its own, such as `f [omp wait]` or `f [loop@12]`. */
#ifndef PAPIINSTR_PLUGIN_PARTS_PART_H
#define PAPIINSTR_PLUGIN_PARTS_PART_H

#include "plugin/unit.h"

namespace papiinstr {

/* The site of a part of `function`, whose own site is `body`. A part of a region or task is named
 * after the function that this is written in. */
site part_of(cgraph_node *function, const site &body, const std::string &label, location_t where);

} // namespace papiinstr

#endif
