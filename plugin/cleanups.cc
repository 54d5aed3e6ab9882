#include "plugin/cleanups.h"

#include "plugin/trees.h"

namespace papiinstr {
namespace {

bool unit_has_cleanups;

struct landing_pad {
  int number;
  gresx *resume;
};

landing_pad build_landing_pad(eh_region region, gimple_seq code) {
  unit_has_cleanups = true;
  gresx *resume = gimple_build_resx(region->index);
  gimple_seq_add_stmt(&code, resume);
  basic_block block = new_block(EXIT_BLOCK_PTR_FOR_FN(cfun)->prev_bb, code);
  eh_landing_pad pad = gen_eh_landing_pad(region);
  pad->post_landing_pad = gimple_block_label(block);
  EH_LANDING_PAD_NR(pad->post_landing_pad) = pad->index;
  return {pad->index, resume};
}

void throw_to(gimple *statement, int pad_number) {
  basic_block block = gimple_bb(statement);
  if (statement != gsi_stmt(gsi_last_bb(block)))
    split_block(block, statement);
  add_stmt_to_eh_lp(statement, pad_number);
  link_to_landing_pad(statement);
}

/* Last first, so that splitting a block after each moves every statement only once. */
std::vector<gimple *> statements_that_throw_out() {
  std::vector<gimple *> found;
  basic_block block = nullptr;
  FOR_EACH_BB_FN(block, cfun) {
    for (gimple_stmt_iterator at = gsi_last_bb(block); !gsi_end_p(at); gsi_prev(&at))
      if (stmt_can_throw_external(cfun, gsi_stmt(at)))
        found.push_back(gsi_stmt(at));
  }
  return found;
}

/* The unwinder stops at a `try` whose handlers do not match only if a cleanup encloses it. */
eh_region enclose_all_regions() {
  eh_region former_roots = cfun->eh->region_tree;
  cfun->eh->region_tree = nullptr;
  eh_region root = gen_eh_region_cleanup(nullptr);
  root->inner = former_roots;
  for (eh_region region = former_roots; region; region = region->next_peer)
    region->outer = root;
  return root;
}

const pass_data personality_pass_data = {
    GIMPLE_PASS, "papiinstr-personality", OPTGROUP_NONE, TV_NONE, PROP_cfg, 0, 0, 0, 0};

class personality_pass : public gimple_opt_pass {
public:
  personality_pass() : gimple_opt_pass(personality_pass_data, g) {}

  unsigned execute(function *body) override {
    /* Without the assembler's CFI directives, a unit can have only one routine. */
    if (unit_has_cleanups && dwarf2out_do_cfi_asm() &&
        function_needs_eh_personality(body) == eh_personality_any)
      DECL_FUNCTION_PERSONALITY(body->decl) = build_personality_function("gcc");
    return 0;
  }
};

} // namespace

opt_pass *make_personality_pass() {
  return new personality_pass;
}

void add_function_cleanup(const cleanup_code &code) {
  if (!flag_exceptions)
    return;
  const std::vector<gimple *> throwers = statements_that_throw_out();
  if (throwers.empty())
    return;
  const landing_pad pad = build_landing_pad(enclose_all_regions(), code());
  for (gimple *statement : throwers)
    throw_to(statement, pad.number);
}

void add_call_cleanup(gcall *call, const cleanup_code &code) {
  const int outer_pad = lookup_stmt_eh_lp(call);
  const bool terminates = outer_pad < 0;
  if (terminates || !stmt_could_throw_p(cfun, call))
    return;
  const landing_pad pad =
      build_landing_pad(gen_eh_region_cleanup(get_eh_region_from_lp_number(outer_pad)), code());
  if (outer_pad) {
    tree outer_label = get_eh_landing_pad_from_number(outer_pad)->post_landing_pad;
    remove_edge(find_edge(gimple_bb(call), label_to_block(cfun, outer_label)));
    remove_stmt_from_eh_lp(call);
    throw_to(pad.resume, outer_pad);
    /* A handler inside a loop makes the new block part of that loop. */
    loops_state_set(LOOPS_NEED_FIXUP);
  }
  throw_to(call, pad.number);
}

} // namespace papiinstr
