/* One thing that a statement does to memory. */
#ifndef PAPIINSTR_PLUGIN_SIMULATE_EFFECT_H
#define PAPIINSTR_PLUGIN_SIMULATE_EFFECT_H

#include "plugin/gcc.h"

#include "common/simulation_abi.h"

namespace papiinstr {

/* Its trees are expressions, which may need statements of their own. */
struct effect {
  pi_operation operation;
  tree a, b, n;
  bool comes_after = false; /* the statement, which is a call */
  /* Stores that have to come first, as pairs of place and value. */
  std::vector<std::pair<tree, tree>> setup = {};
};

} // namespace papiinstr

#endif
