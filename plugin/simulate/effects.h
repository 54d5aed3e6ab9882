/* What a statement does to memory. */
#ifndef PAPIINSTR_PLUGIN_SIMULATE_EFFECTS_H
#define PAPIINSTR_PLUGIN_SIMULATE_EFFECTS_H

#include "plugin/gcc.h"

#include "common/simulation_abi.h"

namespace papiinstr {

/* Its trees are expressions, which may need statements of their own. */
struct effect {
  pi_operation operation;
  tree a, b, n;
  /* Stores that have to come first, as pairs of place and value. */
  std::vector<std::pair<tree, tree>> setup = {};
};

/* In their order. Variables that live in registers have none. */
std::vector<effect> effects_of(gimple *statement);

} // namespace papiinstr

#endif
