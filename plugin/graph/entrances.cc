#include "plugin/graph/entrances.h"

#include "plugin/notices.h"
#include "plugin/trees.h"

namespace papiinstr {
namespace {

/* The edge along which `statement` goes on normally. */
edge edge_after(gimple *statement) {
  basic_block block = gimple_bb(statement);
  return stmt_ends_bb_p(statement) ? find_fallthru_edge(block->succs)
                                   : split_block(block, statement);
}

/* Only the abnormal edge still goes through the labels. */
entrance open_at_labels(basic_block block, gimple *receiver) {
  basic_block rest =
      receiver ? split_edge(edge_after(receiver)) : split_block_after_labels(block)->dest;
  entrance result = {single_pred_edge(rest), rest, {rest}};
  if (receiver && !stmt_ends_bb_p(receiver))
    result.parts.push_back(single_succ(rest));
  edge way_in = nullptr;
  for (edge_iterator at = ei_start(block->preds); (way_in = ei_safe_edge(at));) {
    if (way_in->flags & EDGE_ABNORMAL)
      ei_next(&at);
    else
      redirect_edge_and_branch(way_in, rest);
  }
  return result;
}

/*     called = 1; setjmp(); first = called; called = 0; if (!first) { stand-in }
 * The flag is volatile, so the second return finds what the first left in it. */
entrance open_after_setjmp(basic_block block, gcall *call) {
  tree called = volatile_local(uint64_type_node);
  insert_before_first_return(call, gimple_build_assign(called, word(1)));

  const bool ends_block = stmt_ends_bb_p(call);
  gimple_stmt_iterator after = gsi_start_bb(split_edge(edge_after(call)));
  gimple_seq code = nullptr;
  tree first = load(&code, called);
  gimple *reset = gimple_build_assign(called, word(0));
  gimple_seq_add_stmt(&code, reset);
  gimple *marker = gimple_build_nop();
  gimple_seq_add_stmt(&code, marker);
  gsi_insert_seq_after(&after, code, GSI_NEW_STMT);
  basic_block again =
      branch_before(marker, gimple_build_cond(EQ_EXPR, first, word(0), NULL_TREE, NULL_TREE),
                    profile_probability::uninitialized(), nullptr);
  basic_block rest = ends_block ? gimple_bb(marker) : single_succ(gimple_bb(marker));
  return {single_succ_edge(again), block, {gimple_bb(call), rest}};
}

} // namespace

bool is_dispatcher(basic_block block) {
  const gimple *last = block->index < NUM_FIXED_BLOCKS ? nullptr : gsi_stmt(gsi_last_bb(block));
  return last && gimple_call_internal_p(last, IFN_ABNORMAL_DISPATCHER);
}

entrance open_entrance(basic_block block) {
  loops_state_set(LOOPS_NEED_FIXUP);
  auto *call = safe_dyn_cast<gcall *>(gsi_stmt(gsi_start_nondebug_after_labels_bb(block)));
  if (call && gimple_call_builtin_p(call, BUILT_IN_SETJMP_RECEIVER))
    return open_at_labels(block, call);
  if (call && (gimple_call_flags(call) & ECF_RETURNS_TWICE))
    return open_after_setjmp(block, call);
  return open_at_labels(block, nullptr);
}

} // namespace papiinstr
