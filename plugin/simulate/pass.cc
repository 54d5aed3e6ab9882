#include "plugin/simulate/pass.h"

#include "plugin/names.h"
#include "plugin/simulate/clock.h"
#include "plugin/simulate/code.h"
#include "plugin/simulate/effects.h"
#include "plugin/simulate/places.h"
#include "plugin/simulate/probe_code.h"
#include "plugin/simulate/registers.h"
#include "plugin/trees.h"

namespace papiinstr {
namespace {

/* Registers are saved and spilled only later. These two places, below the caller's frame, stand for
 * the return address and for what is saved after it. */
constexpr int return_address_depth = 8, saved_registers_depth = 48;

struct step {
  gimple *statement;
  effect what;
  pi_access record = {}; /* if it is small */
};

bool is_small(const effect &one) {
  return one.operation <= PI_WRITE && tree_fits_uhwi_p(one.n) &&
         tree_to_uhwi(one.n) - 1 < PI_GRANULE;
}

class simulator {
public:
  void run() {
    basic_block block = nullptr;
    FOR_EACH_BB_FN(block, cfun) {
      survey(block);
    }
    const feeder model;
    for (const step &next : steps)
      feed(model, next);
    for (const auto &[branch, id] : branches)
      report(model, branch, id);
    feed_frame(model);
    model.finish(ours);
    keep_register_variables();
  }

private:
  /* The same in every build of the function. */
  uint32_t id_of(basic_block block) const {
    return (function_hash + block->index * 40503U) % UINT16_MAX;
  }

  void survey(basic_block block) {
    bool follows_access = false;
    for (gimple_stmt_iterator at = gsi_start_nondebug_after_labels_bb(block); !gsi_end_p(at);
         gsi_next_nondebug(&at)) {
      gimple *statement = gsi_stmt(at);
      const bool is_ours = ours.has(statement);
      for (const effect &next : is_ours ? std::vector<effect>() : effects_of(statement)) {
        add_step(statement, next, follows_access);
        follows_access = is_small(next);
      }
      follows_access &= !is_real_call(statement);
      has_calls |= is_real_call(statement) && !is_ours;
      if (is_a<greturn *>(statement))
        returns.push_back(statement);
      if (is_a<gcond *>(statement) && !is_ours)
        branches.emplace_back(as_a<gcond *>(statement), id_of(block));
    }
  }

  /* A second access to the same bytes, with none in between, changes nothing in the caches. */
  void add_step(gimple *statement, const effect &next, bool follows_access) {
    const unsigned size = is_small(next) ? tree_to_uhwi(next.n) : 0;
    if (!size || !follows_access || !operand_equal_p(steps.back().what.a, next.a) ||
        steps.back().record.size < size ||
        steps.back().record.loads + steps.back().record.stores == UINT16_MAX)
      steps.push_back({statement, next, {0, size, 0, 0}});
    (next.operation == PI_READ ? steps.back().record.loads : steps.back().record.stores)++;
  }

  static void report(const feeder &model, gcond *branch, uint32_t id) {
    const std::string place = place_label(branch);
    if (feeder::can_repeat(branch)) {
      insert_before(branch, model.branch(id, branch, place));
      return;
    }
    edge if_true = nullptr, if_false = nullptr;
    extract_true_false_edges_from_block(gimple_bb(branch), &if_true, &if_false);
    for (edge way : {if_true, if_false})
      gsi_insert_on_edge_immediate(way, model.branch(id, way == if_true, place));
  }

  static tree value_in(gimple_seq *code, tree expression) {
    gimple_seq own = nullptr;
    tree value = force_gimple_operand(unshare_expr(expression), &own, true, NULL_TREE);
    gimple_seq_add_seq(code, own);
    return value;
  }

  static void feed(const feeder &model, const step &next) {
    gimple *statement = next.statement;
    const std::string place = place_label(statement);
    const effect &one = next.what;
    gimple_seq code = nullptr;
    for (const auto &[target, value] : one.setup) {
      tree computed = value_in(&code, value);
      gimple_seq_add_stmt(&code, gimple_build_assign(target, computed));
    }
    tree a = value_in(&code, one.a), b = value_in(&code, one.b), n = value_in(&code, one.n);
    if (is_small(one))
      gimple_seq_add_stmt(&code, model.access(a, next.record, place));
    else
      gimple_seq_add_seq(&code, feeder::operation(one.operation, a, b, n, place));
    if (one.comes_after)
      gimple_call_set_tail(as_a<gcall *>(statement), false);
    (one.comes_after ? insert_after : insert_before)(statement, code);
  }

  static gimple_seq stack_access(const feeder &model, int depth) {
    gimple_seq code = nullptr;
    tree frame = call_builtin(&code, "__builtin_papiinstr_stack", BUILT_IN_DWARF_CFA);
    tree address = compute(&code, POINTER_PLUS_EXPR, frame, size_int(-depth));
    gimple_seq_add_stmt(&code, model.access(address, {0, sizeof(uint64_t), 0, 0}, entry_label()));
    return code;
  }

  /* What lies above main's frame moves from run to run. */
  void feed_frame(const feeder &model) const {
    if (is_main(cfun->decl))
      return;
    if (has_calls) {
      insert_after(model.start(), stack_access(model, saved_registers_depth));
      for (gimple *leaving : returns)
        insert_before(leaving, stack_access(model, return_address_depth));
    }
    insert_after(model.start(), stack_access(model, return_address_depth));
  }

  const probe_code ours;
  const unsigned function_hash = htab_hash_string(symbol_name(cfun->decl).c_str());
  std::vector<std::pair<gcond *, uint32_t>> branches;
  std::vector<step> steps;
  std::vector<gimple *> returns;
  bool has_calls = false;
};

class simulation_pass : public gimple_opt_pass {
public:
  simulation_pass()
      : gimple_opt_pass({GIMPLE_PASS, "papiinstr-simulate", OPTGROUP_NONE, TV_NONE,
                         PROP_cfg | PROP_ssa, 0, 0, 0, 0},
                        g) {}

  bool gate(function *body) override {
    return is_marked_for_simulation(body->decl);
  }

  unsigned execute(function *body) override {
    free_dominance_info(CDI_DOMINATORS);
    free_dominance_info(CDI_POST_DOMINATORS);
    simulator().run();
    mark_virtual_operands_for_renaming(body);
    return TODO_update_ssa;
  }
};

} // namespace

opt_pass *make_simulation_pass() {
  return new simulation_pass;
}

} // namespace papiinstr
