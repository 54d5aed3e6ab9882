#include "plugin/trees.h"

#include "plugin/convention.h"

namespace papiinstr {

tree word(uint64_t value) {
  return build_int_cstu(uint64_type_node, value);
}

tree word_at(tree address, size_t offset, tree type) {
  tree reference =
      build2(MEM_REF, type, address, build_int_cstu(build_pointer_type(uint64_type_node), offset));
  TREE_THIS_NOTRAP(reference) = 1;
  return reference;
}

tree volatile_word_at(tree address, size_t offset) {
  tree reference = word_at(address, offset, uint64_type_node);
  TREE_THIS_VOLATILE(reference) = TREE_SIDE_EFFECTS(reference) = 1;
  return reference;
}

tree address_of(tree decl) {
  TREE_ADDRESSABLE(decl) = 1;
  return fold_convert(ptr_type_node, build_fold_addr_expr(decl));
}

tree function_type(tree result, std::initializer_list<tree> arguments) {
  std::vector<tree> types;
  for (tree argument : arguments)
    types.push_back(POINTER_TYPE_P(TREE_TYPE(argument)) ? ptr_type_node : TREE_TYPE(argument));
  return with_system_convention(
      build_function_type_array(result, static_cast<int>(types.size()), types.data()));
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
  TREE_TYPE(variable) =
      build_array_type_nelts(TREE_TYPE(TREE_TYPE(variable)), std::max<uint64_t>(count, 1));
  relayout_decl(variable);
  define_variable(variable, NULL_TREE);
}

tree temporary(tree type) {
  return make_ssa_name(type);
}

tree volatile_local(tree type) {
  tree local = create_tmp_var(build_qualified_type(type, TYPE_QUAL_VOLATILE));
  TREE_THIS_VOLATILE(local) = TREE_SIDE_EFFECTS(local) = 1;
  return local;
}

tree load(gimple_seq *code, tree source) {
  tree value = temporary(TYPE_MAIN_VARIANT(TREE_TYPE(source)));
  gimple_seq_add_stmt(code, gimple_build_assign(value, source));
  return value;
}

tree compute(gimple_seq *code, tree_code operation, tree left, tree right) {
  if (CONSTANT_CLASS_P(left) && CONSTANT_CLASS_P(right))
    return fold_binary(operation, TREE_TYPE(left), left, right);
  tree value = temporary(TREE_TYPE(left));
  gimple_seq_add_stmt(code, gimple_build_assign(value, operation, left, right));
  return value;
}

tree converted(gimple_seq *code, tree type, tree value) {
  tree result = temporary(type);
  gimple_seq_add_stmt(code, gimple_build_assign(result, NOP_EXPR, value));
  return result;
}

static tree declare_builtin(const char *name, built_in_function builtin) {
  if (const cgraph_node *known = cgraph_node::get_for_asmname(get_identifier(name)))
    return known->decl;
  tree decl = build_fn_decl(name, function_type(ptr_type_node, {}));
  SET_DECL_ASSEMBLER_NAME(decl, DECL_NAME(decl));
  set_decl_built_in_function(decl, BUILT_IN_NORMAL, builtin);
  DECL_IS_NOVOPS(decl) = 1;
  DECL_ATTRIBUTES(decl) = tree_cons(get_identifier("leaf"), NULL_TREE, NULL_TREE);
  cgraph_node::get_create(decl);
  return decl;
}

tree call_builtin(gimple_seq *code, const char *name, built_in_function builtin) {
  gcall *call = gimple_build_call(declare_builtin(name, builtin), 0);
  gimple_call_set_lhs(call, temporary(ptr_type_node));
  gimple_seq_add_stmt(code, call);
  return gimple_call_lhs(call);
}

/* The C front end leaves a function at its prototype if that is in a system header, even where
 * the user defines it. */
location_t location_of(tree function) {
  const location_t declared = DECL_SOURCE_LOCATION(function);
  const struct function *body = DECL_STRUCT_FUNCTION(function);
  const bool defined_elsewhere = body && body->function_start_locus > BUILTINS_LOCATION &&
                                 declared > BUILTINS_LOCATION && expand_location(declared).sysp;
  return defined_elsewhere ? body->function_start_locus : declared;
}

static vec<tree, va_gc> *operand_list(std::initializer_list<operand> operands) {
  vec<tree, va_gc> *list = nullptr;
  for (const operand &next : operands) {
    tree constraint = build_string(strlen(next.constraint) + 1, next.constraint);
    vec_safe_push(list, build_tree_list(build_tree_list(NULL_TREE, constraint), next.value));
  }
  return list;
}

gasm *assembly(const char *text, std::initializer_list<operand> outputs,
               std::initializer_list<operand> inputs, const std::vector<const char *> &clobbers) {
  vec<tree, va_gc> *names = nullptr;
  for (const char *name : clobbers)
    vec_safe_push(names, build_tree_list(NULL_TREE, build_string(strlen(name) + 1, name)));
  gasm *made =
      gimple_build_asm_vec(text, operand_list(inputs), operand_list(outputs), names, nullptr);
  gimple_asm_set_volatile(made, true);
  gimple_asm_set_inline(made, true);
  for (const operand &output : outputs)
    if (TREE_CODE(output.value) == SSA_NAME)
      SSA_NAME_DEF_STMT(output.value) = made;
  return made;
}

gasm *memory_barrier() {
  return assembly("", {}, {}, {"memory"});
}

std::vector<cgraph_node *> functions_with_bodies() {
  std::vector<cgraph_node *> functions;
  cgraph_node *function = nullptr;
  FOR_EACH_FUNCTION_WITH_GIMPLE_BODY(function) {
    if (gimple_has_body_p(function->decl))
      functions.push_back(function);
  }
  std::reverse(functions.begin(), functions.end());
  return functions;
}

void for_each_statement(const std::function<void(gimple *)> &visit) {
  basic_block block = nullptr;
  FOR_EACH_BB_FN(block, cfun) {
    for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
      visit(gsi_stmt(at));
  }
}

std::vector<gcall *> calls_in_current_function() {
  std::vector<gcall *> calls;
  for_each_statement([&](gimple *statement) {
    if (is_gimple_call(statement) && !gimple_call_internal_p(statement))
      calls.push_back(as_a<gcall *>(statement));
  });
  return calls;
}

std::vector<gimple *> returns_of_current_function() {
  std::vector<gimple *> returns;
  for (edge way_out : EXIT_BLOCK_PTR_FOR_FN(cfun)->preds)
    returns.push_back(gsi_stmt(gsi_last_nondebug_bb(way_out->src)));
  return returns;
}

/* GCC writes the file's name before each asm with no escapes, which can derail the assembler. */
static location_t for_assembly(location_t location) {
  const char *file = LOCATION_FILE(location);
  return file && strpbrk(file, "\"\\\n") ? set_block(UNKNOWN_LOCATION, LOCATION_BLOCK(location))
                                         : location;
}

static gimple_seq located(gimple_seq code, location_t location) {
  for (gimple_stmt_iterator at = gsi_start(code); !gsi_end_p(at); gsi_next(&at))
    gimple_set_location(gsi_stmt(at),
                        is_a<gasm *>(gsi_stmt(at)) ? for_assembly(location) : location);
  return code;
}

void insert_at_entry(gimple_seq code) {
  const location_t start = set_block(location_of(cfun->decl), DECL_INITIAL(cfun->decl));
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

void remove_statement(gimple *statement) {
  gimple_stmt_iterator at = gsi_for_stmt(statement);
  tree memory = gimple_vdef(statement);
  unlink_stmt_vdef(statement);
  gsi_remove(&at, true);
  if (memory && TREE_CODE(memory) == SSA_NAME)
    release_ssa_name(memory);
}

gcond *compare_with_zero(tree_code comparison, tree value) {
  return gimple_build_cond(comparison, value, build_zero_cst(TREE_TYPE(value)), NULL_TREE,
                           NULL_TREE);
}

basic_block new_block(basic_block after, gimple_seq code) {
  basic_block block = create_empty_bb(after);
  add_bb_to_loop(block, current_loops->tree_root);
  gimple_stmt_iterator at = gsi_start_bb(block);
  gsi_insert_seq_after(&at, code, GSI_NEW_STMT);
  return block;
}

static basic_block add_arm(edge direct, int flags, gimple_seq code) {
  basic_block arm = new_block(direct->src, code);
  remove_bb_from_loops(arm);
  add_bb_to_loop(arm, direct->src->loop_father);
  make_edge(direct->src, arm, flags);
  make_single_succ_edge(arm, direct->dest, EDGE_FALLTHRU);
  return arm;
}

basic_block branch_before(gimple *statement, gcond *test, profile_probability chance,
                          gimple_seq taken, gimple_seq otherwise) {
  const location_t location = gimple_location(statement);
  insert_before(statement, test);
  edge direct = split_block(gimple_bb(test), test);
  direct->flags = EDGE_FALSE_VALUE;
  direct->probability = chance.invert();
  basic_block arm = add_arm(direct, EDGE_TRUE_VALUE, located(taken, location));
  single_pred_edge(arm)->probability = chance;
  arm->count = single_pred_edge(arm)->count();
  if (otherwise) {
    gimple_stmt_iterator at = gsi_start_bb(split_edge(direct));
    gsi_insert_seq_after(&at, located(otherwise, location), GSI_NEW_STMT);
  }
  return arm;
}

} // namespace papiinstr
