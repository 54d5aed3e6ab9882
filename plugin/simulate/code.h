/* The instructions that feed the model, for x86-64 and arm64. See common/simulation_abi.h. */
#ifndef PAPIINSTR_PLUGIN_SIMULATE_CODE_H
#define PAPIINSTR_PLUGIN_SIMULATE_CODE_H

#include "plugin/gcc.h"

#include "common/simulation_abi.h"
#include "plugin/simulate/probe_code.h"

namespace papiinstr {

/* The address of the module's pi_simulation, for the unit. It is null if no code is simulated. */
tree simulation_address();

/* For the current function. A `place` is a label from places.h. */
class feeder {
public:
  feeder();

  /* At the entry. */
  gimple *start() const {
    return first;
  }

  /* The size is at most a granule. The record's place is filled in here. */
  gimple *access(tree address, const pi_access &record, const std::string &place) const;
  /* For where the outcome is known. */
  gimple *branch(uint32_t id, bool outcome, const std::string &place) const;
  /* For before a comparison of integers or pointers, which is repeated only if need be. */
  gimple_seq branch(uint32_t id, const gcond *test, const std::string &place) const;
  static bool can_repeat(const gcond *branch);
  /* The arguments are GIMPLE values. */
  static gimple_seq operation(pi_operation what, tree a, tree b, tree n, const std::string &place);

  /* Once all those are in place: finds the thread's filter at the entry, giving the thread one if
   * need be, and hands the clock on. */
  void finish(const probe_code &ours) const;

private:
  tree filter, clock;
  gimple *first;
};

bool is_main(tree function);

} // namespace papiinstr

#endif
