#include "plugin/frame.h"

#include "common/abi.h"
#include "plugin/hook_loads.h"
#include "plugin/trees.h"

namespace papiinstr {
namespace {

constexpr const char *frame_function_name = "__builtin_papiinstr_frame";

bool reads_frame_address(const gimple *statement) {
  return gimple_call_builtin_p(statement, BUILT_IN_DWARF_CFA) && gimple_call_lhs(statement) &&
         id_equal(DECL_NAME(gimple_call_fndecl(statement)), frame_function_name);
}

bool may_open_call(const gimple *statement) {
  const auto *call = dyn_cast<const gcall *>(statement);
  return call && (reads_frame_address(call) || !(gimple_call_internal_p(call) ||
                                                 gimple_call_builtin_p(call) || calls_hook(call)));
}

gimple *first_that_may_open_call(basic_block block) {
  for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
    if (may_open_call(gsi_stmt(at)))
      return gsi_stmt(at);
  return nullptr;
}

/* The probes that no other probe and no real call can come before. Whatever inlining did, no call
 * can be open in this frame then. */
std::vector<gimple *> opening_probes() {
  std::vector<gimple *> probes;
  std::vector<basic_block> pending;
  basic_block block = nullptr;
  FOR_EACH_BB_FN(block, cfun) {
    if (gimple *first = first_that_may_open_call(block)) {
      pending.push_back(block);
      if (reads_frame_address(first))
        probes.push_back(first);
    }
  }
  std::vector<bool> comes_later(last_basic_block_for_fn(cfun));
  while (!pending.empty()) {
    block = pending.back();
    pending.pop_back();
    for (unsigned i = 0; i < EDGE_COUNT(block->succs); i++) {
      basic_block next = EDGE_SUCC(block, i)->dest;
      if (!comes_later[next->index])
        pending.push_back(next);
      comes_later[next->index] = true;
    }
  }
  const auto is_late = [&](gimple *probe) -> bool { return comes_later[gimple_bb(probe)->index]; };
  probes.erase(std::remove_if(probes.begin(), probes.end(), is_late), probes.end());
  return probes;
}

const pass_data frame_pass_data = {
    GIMPLE_PASS, "papiinstr-frame", OPTGROUP_NONE, TV_NONE, PROP_cfg | PROP_ssa, 0, 0, 0, 0};

class frame_pass : public gimple_opt_pass {
public:
  frame_pass() : gimple_opt_pass(frame_pass_data, g) {}

  unsigned execute(function * /*body*/) override {
    for (gimple *probe : opening_probes()) {
      tree stack = gimple_call_lhs(probe);
      tree frame = temporary(ptr_type_node);
      gimple_call_set_lhs(probe, frame);
      update_stmt(probe);
      insert_after(probe,
                   gimple_build_assign(stack, POINTER_PLUS_EXPR, frame, size_int(PI_OWNS_FRAME)));
    }
    return 0;
  }
};

} // namespace

tree read_frame_address(gimple_seq *code) {
  return call_builtin(code, frame_function_name, BUILT_IN_DWARF_CFA);
}

opt_pass *make_frame_pass() {
  return new frame_pass;
}

} // namespace papiinstr
