#include "plugin/simulate/pass.h"

#include "plugin/names.h"
#include "plugin/simulate/clock.h"
#include "plugin/simulate/code.h"
#include "plugin/simulate/effects.h"
#include "plugin/simulate/places.h"
#include "plugin/simulate/probe_code.h"
#include "plugin/trees.h"

namespace papiinstr {
namespace {

/* Registers are saved and spilled only later. These two places, below the caller's frame, stand for
 * the return address and for what is saved after it. */
constexpr int return_address_depth = 8, saved_registers_depth = 48;

struct step {
  gimple *statement;
  std::vector<effect> effects;
};

/* A probe's call can come between two of these, so each is counted on its own. */
struct straight_run {
  pi_run figures;
  gimple *last; /* its call or its branch, if it has one */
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
    for (const straight_run &next : runs)
      report(model, next);
    feed_frame(model);
    model.finish(ours);
  }

private:
  /* The same in every build of the function, and never 0. */
  uint32_t id_of(basic_block block) const {
    return (function_hash + block->index * 40503U) % UINT16_MAX + 1;
  }

  void survey(basic_block block) {
    std::optional<effect> last;
    gimple *statement = nullptr;
    for (gimple_stmt_iterator at = gsi_start_nondebug_after_labels_bb(block); !gsi_end_p(at);
         gsi_next_nondebug(&at)) {
      statement = gsi_stmt(at);
      const bool is_ours = ours.has(statement);
      if (!is_ours)
        add_step(statement, last);
      has_calls |= is_real_call(statement) && !is_ours;
      if (is_a<greturn *>(statement))
        returns.push_back(statement);
      if (is_a<gcond *>(statement) && !is_ours)
        figures.branch = id_of(block);
      if (is_real_call(statement) || std::max(figures.loads, figures.stores) > INT16_MAX) {
        end_run(statement);
        last.reset();
      }
    }
    end_run(statement);
  }

  void end_run(gimple *last) {
    if (figures.loads || figures.stores || figures.branch)
      runs.push_back({figures, last});
    figures = {};
  }

  /* A second access to the same bytes, with none in between, changes nothing in the model. */
  void add_step(gimple *statement, std::optional<effect> &last) {
    step made = {statement, {}};
    for (const effect &next : effects_of(statement)) {
      if (is_small(next))
        (next.operation == PI_READ ? figures.loads : figures.stores)++;
      if (!is_small(next) || !last || !operand_equal_p(last->a, next.a) ||
          tree_int_cst_lt(last->n, next.n))
        made.effects.push_back(next);
      last = is_small(next) ? std::optional(next) : std::nullopt;
    }
    if (!made.effects.empty())
      steps.push_back(std::move(made));
  }

  static void report(const feeder &model, const straight_run &next) {
    if (!next.figures.branch) {
      insert_before(next.last, model.run(next.figures, false, entry_label()));
      return;
    }
    const auto *branch = as_a<const gcond *>(next.last);
    const std::string place = place_label(branch);
    if (feeder::can_repeat(branch)) {
      insert_before(next.last, model.run(next.figures, branch, place));
      return;
    }
    edge if_true = nullptr, if_false = nullptr;
    extract_true_false_edges_from_block(gimple_bb(branch), &if_true, &if_false);
    for (edge way : {if_true, if_false})
      gsi_insert_on_edge_immediate(way, model.run(next.figures, way == if_true, place));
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
    for (const effect &one : next.effects) {
      gimple_seq code = nullptr;
      for (const auto &[target, value] : one.setup) {
        tree computed = value_in(&code, value);
        gimple_seq_add_stmt(&code, gimple_build_assign(target, computed));
      }
      tree a = value_in(&code, one.a), b = value_in(&code, one.b), n = value_in(&code, one.n);
      if (is_small(one))
        gimple_seq_add_stmt(&code, model.access(a, tree_to_uhwi(n), place));
      else
        gimple_seq_add_seq(&code, feeder::operation(one.operation, a, b, n, place));
      if (one.comes_after)
        gimple_call_set_tail(as_a<gcall *>(statement), false);
      (one.comes_after ? insert_after : insert_before)(statement, code);
    }
  }

  static gimple_seq stack_access(const feeder &model, int depth) {
    gimple_seq code = nullptr;
    tree frame = call_builtin(&code, "__builtin_papiinstr_stack", BUILT_IN_DWARF_CFA);
    tree address = compute(&code, POINTER_PLUS_EXPR, frame, size_int(-depth));
    gimple_seq_add_stmt(&code, model.access(address, sizeof(uint64_t), entry_label()));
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
  pi_run figures = {}; /* of the run that is being surveyed */
  std::vector<straight_run> runs;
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
