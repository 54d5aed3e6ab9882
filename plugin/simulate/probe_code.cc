#include "plugin/simulate/probe_code.h"

#include "plugin/trees.h"

namespace papiinstr {
namespace {

bool is_our_variable(tree operand) {
  constexpr std::string_view prefix = "papiinstr.";
  return VAR_P(operand) && DECL_NAME(operand) && is_global_var(operand) &&
         std::string_view(IDENTIFIER_POINTER(DECL_NAME(operand))).substr(0, prefix.size()) ==
             prefix;
}

bool names_our_variable(tree operand) {
  const auto visit = [](tree *part, int * /*enters*/, void * /*data*/) {
    return is_our_variable(*part) ? *part : NULL_TREE;
  };
  return operand && TREE_CODE(operand) != SSA_NAME && walk_tree(&operand, +visit, nullptr, nullptr);
}

bool names_our_variable(gimple *statement) {
  const auto *phi = dyn_cast<gphi *>(statement);
  for (unsigned i = 0; i < (phi ? gimple_phi_num_args(phi) : gimple_num_ops(statement)); i++)
    if (names_our_variable(phi ? gimple_phi_arg_def(phi, i) : gimple_op(statement, i)))
      return true;
  return false;
}

} // namespace

probe_code::probe_code() : our_names(num_ssa_names) {
  std::vector<tree> pending;
  const auto take_results = [&](gimple *statement) {
    ssa_op_iter at;
    def_operand_p result = nullptr;
    FOR_EACH_PHI_OR_STMT_DEF(result, statement, at, SSA_OP_DEF) {
      tree name = DEF_FROM_PTR(result);
      if (!our_names[SSA_NAME_VERSION(name)])
        pending.push_back(name);
      our_names[SSA_NAME_VERSION(name)] = true;
    }
  };
  unsigned version = 0;
  tree name = NULL_TREE;
  FOR_EACH_SSA_NAME(version, name, cfun) {
    gimple *source = SSA_NAME_DEF_STMT(name);
    if (!virtual_operand_p(name) && source && gimple_bb(source) && names_our_variable(source))
      take_results(source);
  }
  while (!pending.empty()) {
    name = pending.back();
    pending.pop_back();
    imm_use_iterator at;
    use_operand_p use = nullptr;
    FOR_EACH_IMM_USE_FAST(use, at, name) {
      take_results(USE_STMT(use));
    }
  }
}

bool probe_code::has(gimple *statement) const {
  ssa_op_iter at;
  tree name = NULL_TREE;
  FOR_EACH_SSA_TREE_OPERAND(name, statement, at, SSA_OP_USE) {
    if (SSA_NAME_VERSION(name) < our_names.size() && our_names[SSA_NAME_VERSION(name)])
      return true;
  }
  return names_our_variable(statement);
}

} // namespace papiinstr
