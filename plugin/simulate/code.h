/* The instructions that feed the model, for x86-64 and arm64. See common/simulation_abi.h. */
#ifndef PAPIINSTR_PLUGIN_SIMULATE_CODE_H
#define PAPIINSTR_PLUGIN_SIMULATE_CODE_H

#include "plugin/gcc.h"

#include "common/simulation_abi.h"

namespace papiinstr {

/* The address of the module's pi_simulation, for the unit. It is null if no code is simulated. */
tree simulation_address();

/* For the current function. A `place` is a label from places.h. */
class feeder {
public:
  /* Finds the thread's filter at the function's entry, and gives the thread one if need be. */
  feeder();

  /* At the entry, after that. */
  gimple *start() const {
    return first;
  }

  /* `size` is at most a granule. */
  gimple *access(tree address, unsigned size, const std::string &place) const;
  gimple *run(const pi_run &figures, const std::string &place) const;
  /* The arguments are GIMPLE values. */
  static gimple_seq operation(pi_operation what, tree a, tree b, tree n, const std::string &place);

private:
  tree filter;
  gimple *first;
};

} // namespace papiinstr

#endif
