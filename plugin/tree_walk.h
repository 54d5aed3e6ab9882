/* Visits a function's code while it is still the front end's trees. */
#ifndef PAPIINSTR_PLUGIN_TREE_WALK_H
#define PAPIINSTR_PLUGIN_TREE_WALK_H

#include "plugin/gcc.h"

namespace papiinstr {

/* Visits `code` and each tree in it once. */
void for_each_tree(tree code, std::function<void(tree)> visit);

} // namespace papiinstr

#endif
