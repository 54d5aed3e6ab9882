#include "plugin/notices.h"

#include "plugin/names.h"
#include "plugin/trees.h"

namespace papiinstr {
namespace {

/* The notice that goes before the call. */
std::optional<pi_notice> notice_for(const gcall *call) {
  static const std::unordered_map<std::string, pi_notice> by_symbol = {
      {"swapcontext", PI_BEFORE_SWITCH},
      {"jump_fcontext", PI_BEFORE_SWITCH},
      {"ontop_fcontext", PI_BEFORE_SWITCH},
      {"co_switch", PI_BEFORE_SWITCH},
      {"signal", PI_BEFORE_SIGACTION},
      {"sigaction", PI_BEFORE_SIGACTION},
      {"sysv_signal", PI_BEFORE_SIGACTION},
      {"__sysv_signal", PI_BEFORE_SIGACTION},
      {"bsd_signal", PI_BEFORE_SIGACTION},
      {"sigset", PI_BEFORE_SIGACTION},
      {"_exit", PI_BEFORE_EXIT},
      {"_Exit", PI_BEFORE_EXIT},
      {"execl", PI_BEFORE_EXEC},
      {"execle", PI_BEFORE_EXEC},
      {"execlp", PI_BEFORE_EXEC},
      {"execv", PI_BEFORE_EXEC},
      {"execve", PI_BEFORE_EXEC},
      {"execveat", PI_BEFORE_EXEC},
      {"execvp", PI_BEFORE_EXEC},
      {"execvpe", PI_BEFORE_EXEC},
      {"fexecve", PI_BEFORE_EXEC},
      {"daemon", PI_BEFORE_DAEMON},
      {"abort", PI_BEFORE_ABORT},
      {"_gfortran_abort", PI_BEFORE_ABORT},
      {"_gfortran_set_options", PI_BEFORE_FORTRAN},
      {"clone", PI_BEFORE_CLONE},
      {"_Fork", PI_BEFORE_CLONE},
      {"syscall", PI_BEFORE_SYSCALL},
  };
  tree callee = gimple_call_fndecl(call);
  if (callee && DECL_EXTERNAL(callee)) {
    const auto found = by_symbol.find(symbol_name(callee));
    if (found != by_symbol.end())
      return found->second;
  }
  if (gimple_call_flags(call) & ECF_RETURNS_TWICE)
    return PI_BEFORE_SETJMP;
  return std::nullopt;
}

gimple_seq notify(const unit &owner, pi_notice notice, tree argument, tree result = NULL_TREE) {
  gimple_seq code = nullptr;
  owner.call_hook(&code, PI_HOOK(notice), result, {word(notice), argument});
  return code;
}

bool first_argument_matters(const gcall *call) {
  if (!gimple_call_num_args(call))
    return false;
  tree type = TREE_TYPE(gimple_call_arg(call, 0));
  return INTEGRAL_TYPE_P(type) ||
         (POINTER_TYPE_P(type) && symbol_name(gimple_call_fndecl(call)) == "swapcontext");
}

/* A copy, since the call may assign its result to the same variable. */
tree save_first_argument(gcall *call) {
  if (!first_argument_matters(call))
    return word(0);
  tree saved = create_tmp_reg(uint64_type_node);
  insert_before(call, gimple_build_assign(saved, NOP_EXPR, gimple_call_arg(call, 0)));
  return saved;
}

/* The notice that takes the mark which `before` returns. */
std::optional<pi_notice> taker_of_mark(pi_notice before) {
  switch (before) {
  case PI_BEFORE_SWITCH:
    return PI_AFTER_SWITCH;
  case PI_BEFORE_CLONE:
  case PI_BEFORE_SYSCALL:
    return PI_AFTER_CLONE;
  case PI_BEFORE_EXEC:
    return PI_AFTER_EXEC;
  case PI_BEFORE_FORTRAN:
    return PI_AFTER_FORTRAN;
  default:
    return std::nullopt;
  }
}

void add_notice(const unit &owner, gcall *call, pi_notice before) {
  if (before == PI_BEFORE_SETJMP) {
    tree mark = create_tmp_reg(uint64_type_node);
    /* GCC assumes that any earlier call can jump here, and would find the mark unset. */
    insert_at_entry(gimple_build_assign(mark, word(0)));
    insert_before_first_return(call, notify(owner, before, word(0), mark));
    insert_after(call, notify(owner, PI_AFTER_SETJMP, mark));
  } else if (const std::optional<pi_notice> after = taker_of_mark(before)) {
    tree mark = create_tmp_reg(uint64_type_node);
    insert_before(call, notify(owner, before, save_first_argument(call), mark));
    insert_after(call, notify(owner, *after, mark));
  } else {
    tree argument = save_first_argument(call);
    insert_before(call, notify(owner, before, argument));
    if (before == PI_BEFORE_SIGACTION)
      insert_after(call, notify(owner, PI_AFTER_SIGACTION, argument));
  }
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

bool needs_notice(const gcall *call) {
  return notice_for(call).has_value();
}

bool switches_context(const gcall *call) {
  const std::optional<pi_notice> notice = notice_for(call);
  return notice && (*notice == PI_BEFORE_SETJMP || *notice == PI_BEFORE_SWITCH);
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
  for (gcall *call : calls)
    if (const std::optional<pi_notice> before = notice_for(call))
      add_notice(owner, call, *before);
  if (cfun->has_nonlocal_label)
    add_receiver_notices(owner);
}

} // namespace papiinstr
