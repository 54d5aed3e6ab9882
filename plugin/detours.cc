#include "plugin/detours.h"

#include "plugin/machine.h"
#include "plugin/simulate/places.h"

namespace papiinstr {
namespace {

#define ROUTINE "papiinstr.detour"

/* The stub steps over the red zone, and pushes an argument, the place where the function goes on
 * and the hook. It has no unwind table, so the routine's makes that place its return address. */
constexpr char routine[] =
    "\t.pushsection .text." ROUTINE ",\"axG\",@progbits," ROUTINE ",comdat\n"
    "\t.balign 64\n\t.weak " ROUTINE "\n\t.hidden " ROUTINE "\n\t.type " ROUTINE ", @function\n"
    "" ROUTINE ":\n"
    "\t.cfi_startproc\n\t.cfi_def_cfa_offset 160\n\t.cfi_offset %rip, -144\n"
    "\tpush %rbp\n\t.cfi_def_cfa_offset 168\n\t.cfi_offset %rbp, -168\n"
    "\tmov %rsp, %rbp\n\t.cfi_def_cfa_register %rbp\n"
    "\tpush %rax\n\tpush %rcx\n\tpush %rdx\n\tpush %rsi\n\tpush %rdi\n\tpush %r8\n\tpush %r9\n"
    "\tand $-16, %rsp\n\tmov 32(%rbp), %rdi\n\tmov %r10, %rsi\n\tcall *16(%rbp)\n\tmov %rax, %r11\n"
    "\tmov -40(%rbp), %rdi\n\tmov -32(%rbp), %rsi\n\tmov -24(%rbp), %rdx\n\tmov -16(%rbp), %rcx\n"
    "\tmov -8(%rbp), %rax\n\tmov -48(%rbp), %r8\n\tmov -56(%rbp), %r9\n"
    "\tleave\n\t.cfi_def_cfa %rsp, 160\n\t.cfi_restore %rbp\n\tret $152\n\t.cfi_endproc\n"
    "\t.size " ROUTINE ", . - " ROUTINE "\n\t.popsection\n";

void define_routine() {
  static bool defined;
  if (!std::exchange(defined, true))
    fputs(routine, asm_out_file);
}

#ifdef I386_OPTS_H
bool has_long_double() {
  unsigned number = 0;
  tree name = NULL_TREE;
  FOR_EACH_SSA_NAME(number, name, cfun) {
    if (element_mode(TREE_TYPE(name)) == XFmode)
      return true;
  }
  return false;
}
#endif

/* Empty if the current function can have no detours. Under -flto it may yet be inlined into one
 * that has more registers. */
std::vector<const char *> changed_registers() {
  std::vector<const char *> names;
#ifdef I386_OPTS_H
  if (flag_generate_lto || uses_intel_syntax() || ix86_cmodel == CM_LARGE ||
      ix86_cmodel == CM_LARGE_PIC || cfun->can_throw_non_call_exceptions ||
      is_marked_for_simulation(cfun->decl))
    return names;
  names = {"r10", "r11", "cc"};
  /* Naming the x87's registers makes GCC run a pass for them. */
  const bool uses_x87 = (ix86_fpmath & FPMATH_387) || has_long_double();
  for (int number = 0; number < FIRST_PSEUDO_REGISTER; number++)
    if (!fixed_regs[number] && !LEGACY_INT_REGNO_P(number) && !REX_INT_REGNO_P(number) &&
        (uses_x87 || !(STACK_REGNO_P(number) || MMX_REGNO_P(number))))
      names.push_back(reg_names[number]);
#endif
  return names;
}

/* Counts the floating-point and vector values that are live before each statement. */
class liveness {
public:
  liveness() : ranges(last_basic_block_for_fn(cfun)), live_in(ranges.size()) {
    unsigned next = 1; /* a statement that is added later has 0 */
    basic_block block = nullptr;
    FOR_ALL_BB_FN(block, cfun) {
      ranges[block->index].first = next;
      for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
        gimple_set_uid(gsi_stmt(at), next++);
      ranges[block->index].second = next;
    }
    changes.resize(next + 1);
  }

  std::vector<int> run() {
    unsigned number = 0;
    tree name = NULL_TREE;
    FOR_EACH_SSA_NAME(number, name, cfun) {
      if (FLOAT_TYPE_P(TREE_TYPE(name)) || VECTOR_TYPE_P(TREE_TYPE(name)))
        add(name);
    }
    add_constants_of_loops();
    for (size_t i = 1; i < changes.size(); i++)
      changes[i] += changes[i - 1];
    return changes;
  }

private:
  static const class loop *nest_of(basic_block block) {
    class loop *inner = block ? block->loop_father : nullptr;
    return inner && loop_depth(inner) ? superloop_at_depth(inner, 1) : nullptr;
  }

  /* Later passes load a nest's constants once, before it. If a detour changed their registers, the
   * innermost loop would take them from memory. */
  void add_constants_of_loops() {
    basic_block block = nullptr;
    FOR_EACH_BB_FN(block, cfun) {
      if (nest_of(block) && floating_nests.count(nest_of(block))) {
        changes[ranges[block->index].first]++;
        changes[ranges[block->index].second]--;
      }
    }
  }

  void add(tree name) {
    floating_nests.insert(nest_of(gimple_bb(SSA_NAME_DEF_STMT(name))));
    imm_use_iterator uses;
    use_operand_p use = nullptr;
    FOR_EACH_IMM_USE_FAST(use, uses, name) {
      gimple *user = USE_STMT(use);
      if (auto *join = dyn_cast<gphi *>(user))
        pending.push_back(gimple_phi_arg_edge(join, PHI_ARG_INDEX_FROM_USE(use))->src);
      else if (!is_gimple_debug(user) && gimple_bb(user))
        add_until(name, gimple_bb(user), gimple_uid(user) + 1);
    }
    while (!pending.empty()) {
      basic_block block = pending.back();
      pending.pop_back();
      add_until(name, block, ranges[block->index].second);
    }
  }

  void add_until(tree name, basic_block block, unsigned end) {
    const gimple *definition = SSA_NAME_DEF_STMT(name);
    const bool starts_here = gimple_bb(definition) == block;
    const bool starts_inside = starts_here && gimple_code(definition) != GIMPLE_PHI;
    changes[starts_inside ? gimple_uid(definition) + 1 : ranges[block->index].first]++;
    changes[end]--;
    if (!starts_here && std::exchange(live_in[block->index], name) != name)
      for (unsigned i = 0; i < EDGE_COUNT(block->preds); i++)
        pending.push_back(EDGE_PRED(block, i)->src);
  }

  std::vector<std::pair<unsigned, unsigned>> ranges; /* of each block's uids */
  std::vector<tree> live_in;                         /* by block: the last name that was */
  std::vector<basic_block> pending;                  /* the name is live at their ends */
  std::vector<int> changes;
  std::unordered_set<const class loop *> floating_nests;
};

} // namespace

detours::detours() : clobbers(changed_registers()) {
  if (!clobbers.empty())
    floating_values = liveness().run();
}

bool detours::suit(const gimple *place) const {
  return gimple_uid(place) < floating_values.size() && !floating_values[gimple_uid(place)];
}

/* As GCC leaves GIMPLE, it moves what has a single use down to that use, within a block. It stops
 * at a call but not at an asm, so a function's last load would come after its probe. */
void detours::keep_work_before(const std::vector<gimple *> &places) const {
  std::set<unsigned> uids;
  for (const gimple *place : places)
    if (suit(place))
      uids.insert(gimple_uid(place));
  unsigned number = 0;
  tree name = NULL_TREE;
  FOR_EACH_SSA_NAME(number, name, cfun) {
    gimple *definition = SSA_NAME_DEF_STMT(name), *user = nullptr;
    use_operand_p use = nullptr;
    if (virtual_operand_p(name) || !is_gimple_assign(definition) ||
        !single_imm_use(name, &use, &user) || gimple_bb(user) != gimple_bb(definition))
      continue;
    const auto next = uids.upper_bound(gimple_uid(definition));
    if (next != uids.end() && *next < gimple_uid(user))
      insert_after(definition, assembly("", {}, {{"X", name}}));
  }
}

void detours::put_before(gimple *place, const detour_text &text,
                         std::initializer_list<operand> outputs,
                         std::initializer_list<operand> inputs) const {
  define_routine();
  std::ostringstream whole;
  whole << text.test << " 2f\n1:\n\t.subsection 1\n2:\t" << text.arguments
        << "\n\tlea -128(%%rsp), %%rsp\n\tpush %%r11\n\tlea 1b(%%rip), %%r11\n\tpush %%r11\n"
        << "\tpushq %" << outputs.size() + inputs.size() - 1 << "\n\tcall " ROUTINE "\n\t"
        << text.result << "\n\tjmp 1b\n\t.subsection 0";
  insert_before(place, assembly(whole.str().c_str(), outputs, inputs, clobbers));
}

} // namespace papiinstr
