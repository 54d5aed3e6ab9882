#include "plugin/trees.h"

namespace papiinstr {

tree word(uint64_t value) {
  return build_int_cstu(uint64_type_node, value);
}

tree word_at(tree address, size_t offset, tree type) {
  return build2(MEM_REF, type, address,
                build_int_cstu(build_pointer_type(uint64_type_node), offset));
}

tree address_of(tree decl) {
  TREE_ADDRESSABLE(decl) = 1;
  return fold_convert(ptr_type_node, build_fold_addr_expr(decl));
}

tree function_type(tree result, std::initializer_list<tree> arguments) {
  std::vector<tree> types;
  for (tree argument : arguments)
    types.push_back(POINTER_TYPE_P(TREE_TYPE(argument)) ? ptr_type_node : TREE_TYPE(argument));
  return build_function_type_array(result, static_cast<int>(types.size()), types.data());
}

tree declare_variable(const char *name, tree type) {
  tree variable = build_decl(BUILTINS_LOCATION, VAR_DECL, get_identifier(name), type);
  SET_DECL_ASSEMBLER_NAME(variable, DECL_NAME(variable));
  TREE_STATIC(variable) = 1;
  TREE_USED(variable) = 1;
  TREE_ADDRESSABLE(variable) = 1;
  DECL_ARTIFICIAL(variable) = 1;
  DECL_IGNORED_P(variable) = 1;
  return variable;
}

tree declare_words(const char *name) {
  return declare_variable(name, build_array_type(uint64_type_node, NULL_TREE));
}

void define_variable(tree variable, tree value) {
  DECL_INITIAL(variable) = value;
  varpool_node::finalize_decl(variable);
  /* At this stage GCC no longer looks for the references in an initializer by itself. */
  varpool_node::get(variable)->analyze();
}

void define_words(tree variable, uint64_t count) {
  TREE_TYPE(variable) = build_array_type_nelts(uint64_type_node, std::max<uint64_t>(count, 1));
  relayout_decl(variable);
  define_variable(variable, NULL_TREE);
}

tree temporary(tree type) {
  return make_ssa_name(type);
}

static gimple_seq located(gimple_seq code, location_t location) {
  for (gimple_stmt_iterator at = gsi_start(code); !gsi_end_p(at); gsi_next(&at))
    gimple_set_location(gsi_stmt(at), location);
  return code;
}

void insert_at_entry(gimple_seq code) {
  const location_t start = set_block(DECL_SOURCE_LOCATION(cfun->decl), DECL_INITIAL(cfun->decl));
  gsi_insert_seq_on_edge_immediate(single_succ_edge(ENTRY_BLOCK_PTR_FOR_FN(cfun)),
                                   located(code, start));
}

void insert_before(gimple *statement, gimple_seq code) {
  gimple_stmt_iterator at = gsi_for_stmt(statement);
  gsi_insert_seq_before(&at, located(code, gimple_location(statement)), GSI_SAME_STMT);
}

void insert_after(gimple *statement, gimple_seq code) {
  located(code, gimple_location(statement));
  if (!stmt_ends_bb_p(statement)) {
    gimple_stmt_iterator at = gsi_for_stmt(statement);
    gsi_insert_seq_after(&at, code, GSI_SAME_STMT);
  } else if (edge onward = find_fallthru_edge(gimple_bb(statement)->succs)) {
    gsi_insert_seq_on_edge_immediate(onward, code);
  }
}

basic_block new_block(basic_block after, gimple_seq code) {
  basic_block block = create_empty_bb(after);
  add_bb_to_loop(block, current_loops->tree_root);
  gimple_stmt_iterator at = gsi_start_bb(block);
  gsi_insert_seq_after(&at, code, GSI_NEW_STMT);
  return block;
}

} // namespace papiinstr
