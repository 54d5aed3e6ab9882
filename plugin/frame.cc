#include "plugin/frame.h"

#include "common/abi.h"
#include "plugin/trees.h"

namespace papiinstr {
namespace {

constexpr const char *frame_function_name = "__builtin_papiinstr_frame";

bool reads_frame_address(const gimple *statement) {
  return gimple_call_builtin_p(statement, BUILT_IN_DWARF_CFA) && gimple_call_lhs(statement) &&
         id_equal(DECL_NAME(gimple_call_fndecl(statement)), frame_function_name);
}

/* The probe, if any, that is the first real call on entering the function. Whatever inlining did,
 * no call can be open in this frame before it. */
gimple *opening_probe(function *body) {
  basic_block block = ENTRY_BLOCK_PTR_FOR_FN(body);
  for (int left = n_basic_blocks_for_fn(body); left && single_succ_p(block); left--) {
    block = single_succ(block);
    if (block == EXIT_BLOCK_PTR_FOR_FN(body))
      break;
    for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at)) {
      gimple *statement = gsi_stmt(at);
      if (reads_frame_address(statement))
        return statement;
      if (is_gimple_call(statement) && !gimple_call_internal_p(statement) &&
          !gimple_call_builtin_p(statement))
        return nullptr;
    }
  }
  return nullptr;
}

const pass_data frame_pass_data = {
    GIMPLE_PASS, "papiinstr-frame", OPTGROUP_NONE, TV_NONE, PROP_cfg | PROP_ssa, 0, 0, 0, 0};

class frame_pass : public gimple_opt_pass {
public:
  frame_pass() : gimple_opt_pass(frame_pass_data, g) {}

  unsigned execute(function *body) override {
    gimple *probe = opening_probe(body);
    if (!probe)
      return 0;
    tree stack = gimple_call_lhs(probe);
    tree frame = temporary(ptr_type_node);
    gimple_call_set_lhs(probe, frame);
    update_stmt(probe);
    insert_after(probe,
                 gimple_build_assign(stack, POINTER_PLUS_EXPR, frame, size_int(PI_OWNS_FRAME)));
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
