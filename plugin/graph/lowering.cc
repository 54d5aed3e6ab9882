#include "plugin/graph/lowering.h"

#include "plugin/gate.h"
#include "plugin/graph/path_cache.h"
#include "plugin/graph/sums.h"
#include "plugin/graph/thread_copy.h"
#include "plugin/machine.h"
#include "plugin/trees.h"

namespace papiinstr {
namespace {

/* Its trees are variables that the symbol table keeps, so they need no roots. */
class lowering {
public:
  lowering(unit defined, counters allocated)
      : owner(std::move(defined)), all(std::move(allocated)), copy(owner, all) {}

  void survey(bool inlined) {
    copy.survey(inlined);
  }

  bool concerns_function() const {
    return copy.concerns_function();
  }

  void sum() const {
    sum_neighbours(all);
    sum_loops(all);
  }

  void lower() {
    free_dominance_info(CDI_DOMINATORS);
    free_dominance_info(CDI_POST_DOMINATORS);
    sum_neighbours(all);
    copy.add_fetches();
    const std::vector<marker> markers = all.markers();
    const std::vector<tree> bases = load_bases(markers);
    gates gated(owner, markers);
    /* Last first, so that splitting a block at each moves every statement only once. */
    for (size_t i = markers.size(); i-- > 0;) {
      expand(markers[i], bases[i], gated);
      retire(markers[i].statement);
    }
  }

private:
  /* Where any load may throw, a barrier keeps the scheduler from moving one ahead of the count. It
   * also takes over the edge to a handler that GCC gives each volatile asm then. */
  static void retire(gimple *statement) {
    if (cfun->can_throw_non_call_exceptions) {
      gasm *barrier = memory_barrier();
      gimple_stmt_iterator at = gsi_for_stmt(statement);
      gsi_insert_before(&at, barrier, GSI_SAME_STMT);
      maybe_duplicate_eh_stmt(barrier, statement);
    }
    remove_statement(statement);
  }

  static bool follows_with_no_call(gimple *earlier, const gimple *later) {
    for (gimple_stmt_iterator at = gsi_for_stmt(earlier);
         !gsi_end_p(at) && !is_gimple_call(gsi_stmt(at)); gsi_next(&at))
      if (gsi_stmt(at) == later)
        return true;
    return false;
  }

  /* The address of the thread's counters at each marker. It is not worth a register across a
   * branch or a call, which gates and path caches have in them. */
  std::vector<tree> load_bases(const std::vector<marker> &markers) const {
    std::vector<tree> bases(markers.size());
    for (size_t i = 0; i < markers.size(); i++) {
      gimple_seq code = nullptr;
      if (i && markers[i - 1].kind == marker::ADD &&
          follows_with_no_call(markers[i - 1].statement, markers[i].statement))
        bases[i] = bases[i - 1];
      else if (markers[i].uses_counter())
        bases[i] = copy.address(&code);
      insert_before(markers[i].statement, code);
    }
    return bases;
  }

  void expand(const marker &next, tree base, gates &gated) const {
    gimple_seq code = nullptr;
    uint64_t offset = 0;
    if (next.has_fixed_index())
      offset = next.offset();
    else if (next.index)
      base = compute(&code, POINTER_PLUS_EXPR, base,
                     compute(&code, MULT_EXPR, next.index, word(sizeof(uint64_t))));
    switch (next.kind) {
    case marker::ADD:
      add_to_word(&code, base, offset, next.value);
      break;
    case marker::READ:
      gimple_seq_add_stmt(&code, gimple_build_assign(next.value, volatile_word_at(base, offset)));
      break;
    case marker::PATH:
      return expand_cache_lookup(owner, all.site_of(next), next, base);
    case marker::OPEN:
      return gated.open(next, all.site_of(next), base);
    case marker::CLOSE:
      return gated.close(next);
    case marker::ASK:
      return gated.ask(next);
    }
    insert_before(next.statement, code);
  }

  const unit owner;
  const counters all;
  thread_copy copy;
};

std::optional<lowering> pending;

void run_on_current_function(void (*step)()) {
  if (!pending->concerns_function())
    return;
  step();
  mark_virtual_operands_for_renaming(cfun);
  update_ssa(TODO_update_ssa);
}

class counter_pass : public gimple_opt_pass {
public:
  counter_pass(const char *name, void (*step)())
      : gimple_opt_pass(
            {GIMPLE_PASS, name, OPTGROUP_NONE, TV_NONE, PROP_cfg | PROP_ssa, 0, 0, 0, 0}, g),
        step(step) {}

  bool gate(function * /*body*/) override {
    return pending.has_value();
  }

  unsigned execute(function * /*body*/) override {
    run_on_current_function(step);
    return 0;
  }

private:
  void (*step)();
};

class early_lowering_pass : public simple_ipa_opt_pass {
public:
  early_lowering_pass()
      : simple_ipa_opt_pass(
            {SIMPLE_IPA_PASS, "papiinstr-early", OPTGROUP_NONE, TV_NONE, 0, 0, 0, 0, 0}, g) {}

  bool gate(function * /*none*/) override {
    return pending && flag_generate_lto && !seen_error();
  }

  unsigned execute(function * /*none*/) override {
    pending->survey(false);
    for (cgraph_node *function : functions_with_bodies()) {
      push_cfun(DECL_STRUCT_FUNCTION(function->decl));
      if (optimize)
        run_on_current_function([] { pending->sum(); });
      run_on_current_function([] { pending->lower(); });
      free_dominance_info(CDI_DOMINATORS);
      cgraph_edge::rebuild_edges();
      pop_cfun();
    }
    pending.reset();
    return 0;
  }
};

} // namespace

void hand_over_counters(const unit &owner, const counters &all) {
  if (all.variable())
    pending.emplace(owner, all);
}

opt_pass *make_early_lowering_pass() {
  return new early_lowering_pass;
}

void survey_counters(void * /*event*/, void * /*data*/) {
  if (pending)
    pending->survey(true);
}

opt_pass *make_sum_pass() {
  return new counter_pass("papiinstr-sums", [] { pending->sum(); });
}

opt_pass *make_lowering_pass() {
  return new counter_pass("papiinstr-counters", [] { pending->lower(); });
}

} // namespace papiinstr
