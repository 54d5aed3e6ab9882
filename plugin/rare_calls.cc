#include "plugin/rare_calls.h"

namespace papiinstr {
namespace {

/* On the function's type, which outlives GIMPLE. No source can spell it. */
constexpr char rare_attribute[] = "papiinstr rare";

bool is_rare_call(const rtx_insn *instruction) {
  rtx call = CALL_P(instruction) ? get_call_rtx_from(instruction) : NULL_RTX;
  tree callee = call ? MEM_EXPR(XEXP(call, 0)) : NULL_TREE;
  return callee && lookup_attribute(rare_attribute, TYPE_ATTRIBUTES(TREE_TYPE(callee)));
}

std::vector<basic_block> blocks_with_rare_calls() {
  std::vector<basic_block> found;
  basic_block block = nullptr;
  FOR_EACH_BB_FN(block, cfun) {
    rtx_insn *instruction = nullptr;
    FOR_BB_INSNS(block, instruction) {
      if (is_rare_call(instruction) && (found.empty() || found.back() != block))
        found.push_back(block);
    }
  }
  return found;
}

/* These need a saved register, or memory, in any case. */
void find_registers_that_cross_other_calls(bitmap crossing) {
  auto_bitmap live;
  basic_block block = nullptr;
  FOR_EACH_BB_FN(block, cfun) {
    bitmap_copy(live, df_get_live_out(block));
    df_simulate_initialize_backwards(block, live);
    rtx_insn *instruction = nullptr;
    FOR_BB_INSNS_REVERSE(block, instruction) {
      if (CALL_P(instruction) && !is_rare_call(instruction))
        bitmap_ior_into(crossing, live);
      df_simulate_one_insn_backwards(block, instruction, live);
    }
  }
}

class spiller {
public:
  /* At the ends of the block, where the registers for arguments and the result are free. */
  void spill_around(basic_block block, const_bitmap registers) {
    unsigned number = 0, used = 0;
    bitmap_iterator at;
    rtx_insn *last = BB_END(block);
    EXECUTE_IF_SET_IN_BITMAP(registers, FIRST_PSEUDO_REGISTER, number, at) {
      rtx value = regno_reg_rtx[number];
      const machine_mode mode = GET_MODE(value);
      if (!SCALAR_INT_MODE_P(mode) || maybe_gt(GET_MODE_SIZE(mode), UNITS_PER_WORD) ||
          mode == BImode || value == pic_offset_table_rtx)
        continue;
      rtx place = adjust_address_nv(slot(used++), mode, 0);
      emit_insn_after(gen_move_insn(place, value), bb_note(block));
      rtx_insn *restore = gen_move_insn(value, copy_rtx(place));
      if (JUMP_P(last))
        emit_insn_before(restore, last);
      else
        emit_insn_after(restore, last);
    }
  }

private:
  rtx slot(unsigned index) {
    if (index == slots.size())
      slots.push_back(assign_stack_local(word_mode, UNITS_PER_WORD, 0));
    return copy_rtx(slots[index]);
  }

  std::vector<rtx> slots;
};

class rare_call_pass : public rtl_opt_pass {
public:
  rare_call_pass()
      : rtl_opt_pass({RTL_PASS, "papiinstr-rare", OPTGROUP_NONE, TV_NONE, 0, 0, 0, 0, 0}, g) {}

  bool gate(function *body) override {
    return optimize && flag_expensive_optimizations && !optimize_size && !body->calls_setjmp;
  }

  unsigned execute(function * /*body*/) override {
    const std::vector<basic_block> blocks = blocks_with_rare_calls();
    if (blocks.empty())
      return 0;
    df_analyze();
    auto_bitmap crossing, passing;
    find_registers_that_cross_other_calls(crossing);
    spiller slots;
    for (basic_block block : blocks) {
      if (!JUMP_P(BB_END(block)) && control_flow_insn_p(BB_END(block)))
        continue;
      bitmap_and(passing, df_get_live_in(block), df_get_live_out(block));
      bitmap_and_compl_into(passing, crossing);
      bitmap_and_compl_into(passing, &DF_LR_BB_INFO(block)->def);
      slots.spill_around(block, passing);
    }
    return 0;
  }
};

} // namespace

void mark_as_rare(gcall *call) {
  tree type = gimple_call_fntype(call);
  tree attributes = tree_cons(get_identifier(rare_attribute), NULL_TREE, TYPE_ATTRIBUTES(type));
  type = build_type_attribute_variant(type, attributes);
  gimple_call_set_fntype(call, type);
  TREE_TYPE(gimple_call_fn(call)) = build_pointer_type(type);
}

opt_pass *make_rare_call_pass() {
  return new rare_call_pass;
}

} // namespace papiinstr
