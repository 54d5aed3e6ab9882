#include "plugin/frame.h"

#include "common/abi.h"
#include "plugin/trees.h"

namespace papiinstr {
namespace {

/* __builtin_dwarf_cfa under a name of our own: Fortran has no such built-in, and the name tells a
 * probe's call from the program's, even in the link-time compiler. */
constexpr const char *frame_function_name = "__builtin_papiinstr_frame";

tree frame_function() {
  tree name = get_identifier(frame_function_name);
  if (const cgraph_node *known = cgraph_node::get_for_asmname(name))
    return known->decl;
  tree decl = build_fn_decl(frame_function_name, function_type(ptr_type_node, {}));
  SET_DECL_ASSEMBLER_NAME(decl, name);
  set_decl_built_in_function(decl, BUILT_IN_NORMAL, BUILT_IN_DWARF_CFA);
  DECL_IS_NOVOPS(decl) = 1;
  DECL_ATTRIBUTES(decl) = tree_cons(get_identifier("leaf"), NULL_TREE, NULL_TREE);
  cgraph_node::get_create(decl);
  return decl;
}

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
  gcall *call = gimple_build_call(frame_function(), 0);
  gimple_call_set_lhs(call, temporary(ptr_type_node));
  gimple_seq_add_stmt(code, call);
  return gimple_call_lhs(call);
}

opt_pass *make_frame_pass() {
  return new frame_pass;
}

} // namespace papiinstr
