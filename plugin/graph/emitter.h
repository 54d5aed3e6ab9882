/* Turns the steps of plugin/plan/steps.h into GIMPLE. */
#ifndef PAPIINSTR_PLUGIN_GRAPH_EMITTER_H
#define PAPIINSTR_PLUGIN_GRAPH_EMITTER_H

#include "plugin/graph/counters.h"
#include "plugin/unit.h"

#include "plugin/plan/steps.h"

namespace papiinstr {

/* Belongs to the function that is current when it is made. */
class step_emitter {
public:
  /* `token` and `key` are those of the body's probe, if nodes or paths are measured. */
  step_emitter(const unit &owner, const counters &all, const pi_layout &layout,
               unsigned first_counter, tree token, tree key);

  void emit(gimple_seq *code, const pi_steps &steps);
  /* Adds the branches, once all the code is in the CFG. */
  void finish();

private:
  void emit(gimple_seq *code, const pi_step &step);
  tree path_plus(gimple_seq *code, uint64_t constant) const;
  tree key_of(gimple_seq *code, const pi_step &step) const;
  void count_path(gimple_seq *code, const pi_step &step) const;
  void emit_measured(gimple_seq *code, const pi_step &step) const;
  void branch(gimple_seq *code, tree_code comparison, tree variable, uint64_t constant,
              gimple_seq taken, gimple_seq otherwise);
  void leave_loop(gimple_seq *code, const pi_step &step);
  void end_round(gimple_seq *code, const pi_step &step);

  /* It goes before its marker. */
  struct pending_branch {
    gimple *marker;
    gcond *test;
    gimple_seq taken, otherwise;
  };

  const unit &owner;
  const counters &all;
  const pi_layout &layout;
  unsigned first_counter;
  tree token, key, path, rounds;
  std::vector<pending_branch> branches;
};

} // namespace papiinstr

#endif
