#include "plugin/simulate/registers.h"

#include "plugin/trees.h"

namespace papiinstr {
namespace {

bool is_tied(tree variable) {
  if (!variable || !VAR_P(variable) || !DECL_HARD_REGISTER(variable) || is_global_var(variable) ||
      !is_gimple_reg_type(TREE_TYPE(variable)))
    return false;
  const char *name = IDENTIFIER_POINTER(DECL_ASSEMBLER_NAME(variable));
  const int number = decode_reg_name(name + (*name == '*'));
  return number >= 0 && !fixed_regs[number];
}

struct mention {
  gimple *statement;
  tree variable;
  bool sets;
};

std::vector<mention> mentions() {
  std::vector<mention> all;
  for_each_statement([&](gimple *statement) {
    const auto *code = dyn_cast<gasm *>(statement);
    if ((!code && !is_gimple_assign(statement)) || gimple_clobber_p(statement))
      return;
    for (unsigned i = 0; i < gimple_num_ops(statement); i++) {
      tree operand = code ? TREE_VALUE(gimple_op(statement, i)) : gimple_op(statement, i);
      tree variable = operand ? get_base_address(operand) : NULL_TREE;
      const bool sets = i < (code ? gimple_asm_noutputs(code) : 1);
      if (!is_tied(variable))
        continue;
      all.push_back({statement, variable, sets});
      if (sets && variable != operand) /* a part of it, so the rest is used */
        all.push_back({statement, variable, false});
    }
  });
  return all;
}

} // namespace

void keep_register_variables() {
  const std::vector<mention> all = mentions();
  std::unordered_map<tree, tree> copies;
  for (auto [statement, variable, sets] : all) {
    if (!sets || copies.count(variable))
      continue;
    copies[variable] = create_tmp_reg(TYPE_MAIN_VARIANT(TREE_TYPE(variable)));
    insert_at_entry(gimple_build_assign(copies[variable], variable));
  }
  /* An asm goto sets it on edges that may have no room for the copying. */
  for (auto [statement, variable, sets] : all)
    if (sets && stmt_ends_bb_p(statement) && is_a<gasm *>(statement))
      copies.erase(variable);
  for (auto [statement, variable, sets] : all) {
    const auto copy = copies.find(variable);
    if (copy != copies.end() && sets)
      insert_after(statement, gimple_build_assign(copy->second, variable));
    else if (copy != copies.end())
      insert_before(statement, gimple_build_assign(variable, copy->second));
  }
}

} // namespace papiinstr
