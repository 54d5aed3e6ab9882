#include "plugin/notices.h"

#include "plugin/names.h"
#include "plugin/trees.h"

namespace papiinstr {
namespace {

/* A program may use these names for other things, so the first argument has to fit as well. */
bool switches_stacks(const gcall *call) {
  static const std::unordered_set<std::string> symbols = {"swapcontext", "jump_fcontext",
                                                          "ontop_fcontext", "co_switch"};
  tree callee = gimple_call_fndecl(call);
  return callee && DECL_EXTERNAL(callee) && symbols.count(symbol_name(callee)) &&
         gimple_call_num_args(call) && POINTER_TYPE_P(TREE_TYPE(gimple_call_arg(call, 0)));
}

bool returns_twice(const gcall *call) {
  return gimple_call_flags(call) & ECF_RETURNS_TWICE;
}

void add_switch_notices(const unit &owner, gcall *call) {
  tree context = word(0);
  if (symbol_name(gimple_call_fndecl(call)) == "swapcontext") {
    context = create_tmp_reg(uint64_type_node);
    insert_before(call, gimple_build_assign(context, NOP_EXPR, gimple_call_arg(call, 0)));
  }
  tree mark = create_tmp_reg(uint64_type_node);
  insert_before(call, notify(owner, PI_BEFORE_SWITCH, context, mark));
  insert_after(call, notify(owner, PI_AFTER_SWITCH, mark));
}

void add_setjmp_notices(const unit &owner, gcall *call) {
  tree mark = create_tmp_reg(uint64_type_node);
  /* GCC assumes that any earlier call can jump here, and would find the mark unset. */
  insert_at_entry(gimple_build_assign(mark, word(0)));
  insert_before_first_return(call, notify(owner, PI_BEFORE_SETJMP, word(0), mark));
  insert_after(call, notify(owner, PI_AFTER_SETJMP, mark));
}

/* The statement after which __builtin_longjmp or a nested function's goto goes on in `block`. */
gimple *receiver_in(basic_block block) {
  gimple_stmt_iterator at = gsi_start_nondebug_after_labels_bb(block);
  if (!gsi_end_p(at) && gimple_call_builtin_p(gsi_stmt(at), BUILT_IN_SETJMP_RECEIVER))
    return gsi_stmt(at);
  gimple *last_label = nullptr;
  bool nonlocal = false;
  for (at = gsi_start_bb(block); !gsi_end_p(at) && is_a<glabel *>(gsi_stmt(at)); gsi_next(&at)) {
    last_label = gsi_stmt(at);
    nonlocal |= DECL_NONLOCAL(gimple_label_label(as_a<glabel *>(last_label)));
  }
  return nonlocal ? last_label : nullptr;
}

/* A function with receivers is never inlined, so one mark from its entry serves them all. */
void add_receiver_notices(const unit &owner) {
  tree mark = create_tmp_reg(uint64_type_node);
  basic_block block = nullptr;
  FOR_EACH_BB_FN(block, cfun) {
    if (gimple *receiver = receiver_in(block))
      insert_after(receiver, notify(owner, PI_AFTER_SETJMP, mark));
  }
  insert_at_entry(notify(owner, PI_BEFORE_SETJMP, word(0), mark));
}

} // namespace

gimple_seq notify(const unit &owner, pi_notice notice, tree argument, tree result) {
  gimple_seq code = nullptr;
  owner.call_hook(&code, PI_HOOK(notice), result, {word(notice), argument});
  return code;
}

bool needs_notice(const gcall *call) {
  return switches_stacks(call) || returns_twice(call);
}

/* A call that returns twice starts its block, which is where the second return comes in. */
void insert_before_first_return(gcall *call, gimple_seq code) {
  basic_block block = gimple_bb(call);
  if (!bb_has_abnormal_pred(block)) {
    insert_before(call, code);
    return;
  }
  edge first = split_block_after_labels(block);
  edge way_in = nullptr;
  for (edge_iterator at = ei_start(block->preds); (way_in = ei_safe_edge(at));) {
    if ((way_in->flags & (EDGE_ABNORMAL | EDGE_EH)) == EDGE_ABNORMAL &&
        gimple_call_internal_p(gsi_stmt(gsi_last_bb(way_in->src)), IFN_ABNORMAL_DISPATCHER))
      redirect_edge_succ(way_in, first->dest);
    else
      ei_next(&at);
  }
  gimple_stmt_iterator end = gsi_last_bb(block);
  gsi_insert_seq_after(&end, code, GSI_NEW_STMT);
  loops_state_set(LOOPS_NEED_FIXUP);
}

void add_notices(const unit &owner, const std::vector<gcall *> &calls) {
  for (gcall *call : calls) {
    if (switches_stacks(call))
      add_switch_notices(owner, call);
    else if (returns_twice(call))
      add_setjmp_notices(owner, call);
  }
  if (cfun->has_nonlocal_label)
    add_receiver_notices(owner);
}

} // namespace papiinstr
