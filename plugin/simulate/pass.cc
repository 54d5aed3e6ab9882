#include "plugin/simulate/pass.h"

#include "plugin/names.h"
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
  gimple *first; /* null if it is empty */
  basic_block block;
  pi_run figures = {};
  gimple *branch = nullptr;
  bool follows_branch = false;
};

bool is_real_call(const gimple *statement) {
  return is_gimple_call(statement) && !gimple_call_internal_p(statement) &&
         !gimple_inexpensive_call_p(const_cast<gcall *>(as_a<const gcall *>(statement)));
}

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
    for (const straight_run &next : runs)
      report(model, next);
    for (const step &next : steps)
      feed(model, next);
    feed_frame(model);
  }

private:
  /* The same in every build of the function, and never 0. */
  uint16_t id_of(basic_block block) const {
    return (function_hash + block->index * 40503U) % UINT16_MAX + 1;
  }

  bool ends_in_branch(basic_block block) const {
    const gimple_stmt_iterator last = gsi_last_bb(block);
    return !gsi_end_p(last) && is_a<gcond *>(gsi_stmt(last)) && !ours.has(gsi_stmt(last));
  }

  void survey(basic_block block) {
    runs.push_back({nullptr, block});
    for (unsigned i = 0; i < EDGE_COUNT(block->preds); i++)
      runs.back().follows_branch |= ends_in_branch(EDGE_PRED(block, i)->src);
    std::optional<effect> last;
    for (gimple_stmt_iterator at = gsi_start_nondebug_after_labels_bb(block); !gsi_end_p(at);
         gsi_next_nondebug(&at)) {
      gimple *statement = gsi_stmt(at);
      const bool is_ours = ours.has(statement),
                 returns_twice = is_gimple_call(statement) &&
                                 (gimple_call_flags(statement) & ECF_RETURNS_TWICE);
      if (!runs.back().first && !returns_twice) /* nothing may come before such a call */
        runs.back().first = statement;
      if (!is_ours && !returns_twice)
        add_step(statement, last);
      has_calls |= is_real_call(statement) && !is_ours;
      if (is_a<greturn *>(statement))
        returns.push_back(statement);
      if (is_real_call(statement) ||
          std::max(runs.back().figures.loads, runs.back().figures.stores) > INT16_MAX) {
        runs.push_back(
            {nullptr, block, {}, nullptr, !runs.back().first && runs.back().follows_branch});
        last.reset();
      }
    }
    if (ends_in_branch(block)) {
      edge if_true = nullptr, if_false = nullptr;
      extract_true_false_edges_from_block(block, &if_true, &if_false);
      runs.back().branch = gsi_stmt(gsi_last_bb(block));
      runs.back().figures.if_true = id_of(if_true->dest);
    }
  }

  /* A second access to the same bytes, with none in between, changes nothing in the model. */
  void add_step(gimple *statement, std::optional<effect> &last) {
    step made = {statement, {}};
    for (const effect &next : effects_of(statement)) {
      if (is_small(next))
        (next.operation == PI_READ ? runs.back().figures.loads : runs.back().figures.stores)++;
      if (!is_small(next) || !last || !operand_equal_p(last->a, next.a) ||
          tree_int_cst_lt(last->n, next.n))
        made.effects.push_back(next);
      last = is_small(next) ? std::optional(next) : std::nullopt;
    }
    if (!made.effects.empty())
      steps.push_back(std::move(made));
  }

  void report(const feeder &model, const straight_run &next) const {
    pi_run figures = next.figures;
    figures.id = id_of(next.block);
    if (!figures.loads && !figures.stores && !figures.if_true && !next.follows_branch)
      return;
    gimple *code = model.run(figures, next.branch ? place_label(next.branch) : entry_label());
    if (next.first) {
      insert_before(next.first, code);
    } else if (gimple_stmt_iterator end = gsi_last_bb(next.block);
               gsi_end_p(end) || !stmt_ends_bb_p(gsi_stmt(end))) {
      gsi_insert_after(&end, code, GSI_NEW_STMT);
    }
  }

  static tree value_before(gimple *statement, tree expression) {
    gimple_stmt_iterator at = gsi_for_stmt(statement);
    return force_gimple_operand_gsi(&at, unshare_expr(expression), true, NULL_TREE, true,
                                    GSI_SAME_STMT);
  }

  static void feed(const feeder &model, const step &next) {
    gimple *statement = next.statement;
    const std::string place = place_label(statement);
    for (const effect &one : next.effects) {
      for (const auto &[target, value] : one.setup)
        insert_before(statement, gimple_build_assign(target, value_before(statement, value)));
      tree a = value_before(statement, one.a);
      insert_before(statement, is_small(one) ? model.access(a, tree_to_uhwi(one.n), place)
                                             : feeder::operation(
                                                   one.operation, a, value_before(statement, one.b),
                                                   value_before(statement, one.n), place));
    }
  }

  static void feed_stack(const feeder &model, gimple *before, int depth) {
    gimple_seq code = nullptr;
    tree frame = call_builtin(&code, "__builtin_papiinstr_stack", BUILT_IN_DWARF_CFA);
    tree address = compute(&code, POINTER_PLUS_EXPR, frame, size_int(-depth));
    gimple_seq_add_stmt(&code, model.access(address, sizeof(uint64_t), entry_label()));
    insert_before(before, code);
  }

  /* What lies above main's frame moves from run to run. */
  void feed_frame(const feeder &model) const {
    if (DECL_NAME(cfun->decl) && MAIN_NAME_P(DECL_NAME(cfun->decl)))
      return;
    feed_stack(model, model.start(), return_address_depth);
    if (!has_calls)
      return;
    feed_stack(model, model.start(), saved_registers_depth);
    for (gimple *leaving : returns)
      feed_stack(model, leaving, return_address_depth);
  }

  const probe_code ours;
  const unsigned function_hash = htab_hash_string(symbol_name(cfun->decl).c_str());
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
