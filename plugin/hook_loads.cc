#include "plugin/hook_loads.h"

#include "plugin/trees.h"

namespace papiinstr {
namespace {

void set_volatile(tree field, bool is_volatile) {
  TREE_THIS_VOLATILE(field) = TREE_SIDE_EFFECTS(field) = is_volatile;
}

bool is_in_unit(tree reference) {
  tree base = get_base_address(reference);
  return base && VAR_P(base) && DECL_NAME(base) && id_equal(DECL_NAME(base), unit_variable_name);
}

bool loads_hook(const gimple *statement) {
  return gimple_assign_load_p(statement) && is_in_unit(gimple_assign_rhs1(statement));
}

bool is_detour(gimple *statement) {
  const auto *code = dyn_cast<gasm *>(statement);
  const unsigned inputs = code ? gimple_asm_ninputs(code) : 0;
  return inputs && is_in_unit(TREE_VALUE(gimple_asm_input_op(code, inputs - 1)));
}

/* Each call of a hook adds blocks and expressions. -fgcse costs their product, and the other passes
 * over RTL slow down once the function outgrows the caches, as a generated dispatcher does. As GCC
 * does itself for larger functions, this switches them off for the current one. */
void limit_effort(unsigned hooks) {
  constexpr unsigned most_for_global_cse = 500, most_for_polish = 1500;
  if (hooks <= most_for_global_cse)
    return;
  flag_gcse = 0;
  if (hooks > most_for_polish)
    flag_expensive_optimizations = flag_forward_propagate = flag_rerun_cse_after_loop = flag_ree =
        flag_dce = flag_dse = flag_if_conversion = flag_if_conversion2 = flag_peephole2 =
            flag_cprop_registers = flag_schedule_insns_after_reload = 0;
  optimization_current_node = build_optimization_node(&global_options, &global_options_set);
  DECL_FUNCTION_SPECIFIC_OPTIMIZATION(cfun->decl) = optimization_current_node;
}

const pass_data hook_load_pass_data = {
    GIMPLE_PASS, "papiinstr-hooks", OPTGROUP_NONE, TV_NONE, PROP_cfg | PROP_ssa, 0, 0, 0, 0};

class hook_load_pass : public gimple_opt_pass {
public:
  hook_load_pass() : gimple_opt_pass(hook_load_pass_data, g) {}

  unsigned execute(function * /*body*/) override {
    unsigned hooks = 0;
    for_each_statement([&](gimple *statement) {
      hooks += is_detour(statement);
      if (!gimple_has_volatile_ops(statement) || !loads_hook(statement))
        return;
      set_volatile(gimple_assign_rhs1(statement), false);
      update_stmt(statement);
      hooks++;
    });
    limit_effort(hooks);
    return 0;
  }
};

} // namespace

gimple *load_hook(tree target, tree field) {
  set_volatile(field, true);
  return gimple_build_assign(target, field);
}

bool calls_hook(const gcall *call) {
  tree target = gimple_call_fn(call);
  return target && TREE_CODE(target) == SSA_NAME && loads_hook(SSA_NAME_DEF_STMT(target));
}

opt_pass *make_hook_load_pass() {
  return new hook_load_pass;
}

} // namespace papiinstr
