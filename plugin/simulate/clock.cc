#include "plugin/simulate/clock.h"

#include "plugin/trees.h"

namespace papiinstr {
namespace {

class clock_keeper {
public:
  clock_keeper(tree clock, tree home, const probe_code &ours)
      : clock(clock), home(home), ours(ours) {}

  void visit(basic_block block) {
    place = starts_at_home(block) ? at_home : in_register;
    bool is_home_wanted = false, is_register_wanted = false;
    for (unsigned i = 0; i < EDGE_COUNT(block->succs); i++)
      (starts_at_home(EDGE_SUCC(block, i)->dest) ? is_home_wanted : is_register_wanted) = true;
    gimple_stmt_iterator at = gsi_after_labels(block);
    for (; !gsi_end_p(at) && !stmt_ends_bb_p(gsi_stmt(at)); gsi_next(&at))
      visit(at);
    if (!gsi_end_p(at) && leaves(gsi_stmt(at))) {
      store(at);
      return;
    }
    if (is_home_wanted)
      store(at);
    if (is_register_wanted)
      load(at);
  }

private:
  /* Probes never reach the model, but nothing comes after one that is made a jump. */
  bool leaves(gimple *statement) const {
    return is_a<greturn *>(statement) ||
           (is_real_call(statement) &&
            (!ours.has(statement) || gimple_call_tail_p(as_a<gcall *>(statement))));
  }

  /* Nothing can be put on some of the edges into such a block. */
  bool starts_at_home(basic_block block) {
    const auto [known, is_new] = starts.emplace(block, false);
    for (unsigned i = 0; is_new && i < EDGE_COUNT(block->preds); i++) {
      edge way = EDGE_PRED(block, i);
      if (way->src == ENTRY_BLOCK_PTR_FOR_FN(cfun) || way->flags & EDGE_COMPLEX) {
        known->second = true;
      } else if (const gimple_stmt_iterator last = gsi_last_bb(way->src); !gsi_end_p(last)) {
        known->second |= stmt_ends_bb_p(gsi_stmt(last)) && leaves(gsi_stmt(last));
      }
    }
    return known->second;
  }

  void visit(gimple_stmt_iterator &at) {
    const auto *code = dyn_cast<gasm *>(gsi_stmt(at));
    if (code && gimple_asm_ninputs(code) && TREE_VALUE(gimple_asm_input_op(code, 0)) == clock) {
      load(at);
      place = gimple_asm_noutputs(code) ? in_register : place;
    } else if (leaves(gsi_stmt(at))) {
      store(at);
      place = at_home;
    }
  }

  void load(gimple_stmt_iterator &at) {
    if (place != at_home)
      return;
    gsi_insert_before(&at, gimple_build_assign(clock, unshare_expr(home)), GSI_SAME_STMT);
    place = in_both;
  }

  void store(gimple_stmt_iterator &at) {
    if (place != in_register)
      return;
    gsi_insert_before(&at, gimple_build_assign(unshare_expr(home), clock), GSI_SAME_STMT);
    place = in_both;
  }

  tree clock, home;
  const probe_code &ours;
  std::unordered_map<basic_block, bool> starts;
  enum {
    at_home,
    in_register,
    in_both
  } place = at_home;
};

} // namespace

bool is_real_call(const gimple *statement) {
  return is_gimple_call(statement) && !gimple_call_internal_p(statement) &&
         !gimple_inexpensive_call_p(const_cast<gcall *>(as_a<const gcall *>(statement)));
}

void hand_clock_on(tree clock, tree home, const probe_code &ours) {
  clock_keeper keeper(clock, home, ours);
  basic_block block = nullptr;
  FOR_EACH_BB_FN(block, cfun) {
    keeper.visit(block);
  }
}

} // namespace papiinstr
