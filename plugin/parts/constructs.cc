#include "plugin/parts/constructs.h"

#include "plugin/parts/end_directives.h"
#include "plugin/parts/loop_keywords.h"
#include "plugin/parts/starters.h"
#include "plugin/trees.h"

namespace papiinstr {
namespace {

/* No assembler takes these, so a marker cannot be left behind in silence. */
constexpr char round_text[] = "papiinstr.round", simd_round_text[] = "papiinstr.simd_round",
               end_text[] = "papiinstr.end";

/* Null unless a directive ends the block. Atomics have no GIMPLE_OMP_RETURN, and do not count. */
gimple *directive_in(basic_block block) {
  gimple *last = gsi_stmt(gsi_last_nondebug_bb(block));
  const bool counts = last && is_gimple_omp(last) && gimple_code(last) != GIMPLE_OMP_ATOMIC_LOAD &&
                      gimple_code(last) != GIMPLE_OMP_ATOMIC_STORE;
  return counts ? last : nullptr;
}

/* A thread may get no share of the work, so there is a way to the end past all inner constructs. */
gimple *end_of(basic_block start) {
  std::vector<basic_block> pending = {start};
  std::unordered_set<basic_block> seen;
  while (!pending.empty()) {
    basic_block block = pending.back();
    pending.pop_back();
    gimple *directive = block == start ? nullptr : directive_in(block);
    if (directive && gimple_code(directive) == GIMPLE_OMP_RETURN)
      return directive;
    if (directive && gimple_code(directive) != GIMPLE_OMP_SECTIONS_SWITCH &&
        gimple_code(directive) != GIMPLE_OMP_CONTINUE)
      continue;
    for (unsigned i = 0; i < EDGE_COUNT(block->succs); i++)
      if (basic_block next = EDGE_SUCC(block, i)->dest;
          next->index != EXIT_BLOCK && seen.insert(next).second)
        pending.push_back(next);
  }
  return nullptr;
}

/* The first call after `marker`, unless a branch or another construct comes before it. */
gimple *call_after(gimple *marker) {
  gimple_stmt_iterator at = gsi_for_stmt(marker);
  gsi_next(&at);
  for (basic_block block = gimple_bb(marker);; at = gsi_start_bb(block)) {
    for (; !gsi_end_p(at); gsi_next(&at))
      if (is_gimple_call(gsi_stmt(at)))
        return gsi_stmt(at);
    if (!single_succ_p(block) || !single_pred_p(single_succ(block)) ||
        single_succ(block)->index == EXIT_BLOCK)
      return nullptr;
    block = single_succ(block);
  }
}

void locate(gimple *call, location_t location) {
  if (call && !gimple_has_location(call))
    gimple_set_location(call, set_block(location, gimple_block(call)));
}

/* The directive before this one if both are parts of one, as in `parallel for simd`; or null. */
basic_block outer_part(basic_block start) {
  calculate_dominance_info(CDI_DOMINATORS);
  basic_block above = start;
  do
    above = get_immediate_dominator(CDI_DOMINATORS, above);
  while (above && !directive_in(above));
  gimple *outer = above ? directive_in(above) : nullptr;
  const bool is_combined =
      outer && ((is_a<gomp_for *>(outer) && gimple_omp_for_combined_p(outer)) ||
                (is_a<gomp_parallel *>(outer) && gimple_omp_parallel_combined_p(outer)) ||
                (is_a<gomp_task *>(outer) && gimple_omp_task_taskloop_p(outer)));
  return is_combined ? above : nullptr;
}

/* Of `for simd` and its like, the part that shares out the work. */
basic_block outermost_loop(basic_block start) {
  basic_block outer = outer_part(start);
  return outer && is_a<gomp_for *>(directive_in(outer)) ? outermost_loop(outer) : start;
}

/* Only the outermost part is sure to have the directive's. */
location_t location_of_construct(basic_block start) {
  basic_block outer = outer_part(start);
  return outer ? location_of_construct(outer)
               : LOCATION_LOCUS(gimple_location(directive_in(start)));
}

/* The number of the block that starts the construct ties its markers together. */
gimple *marker_for(const char *text, basic_block start) {
  gimple *marker = assembly(text, {}, {{"X", word(start->index)}});
  gimple_set_location(marker, location_of_construct(start));
  return marker;
}

void mark_construct(basic_block start) {
  gimple *directive = directive_in(start);
  if (directive && gimple_code(directive) == GIMPLE_OMP_ORDERED)
    locate(call_after(directive), gimple_location(directive));
  const bool is_loop = directive && is_a<gomp_for *>(directive);
  if (!is_loop && !(directive && shares_work_without_loop(directive)))
    return;
  if (is_loop && is_gimple_omp_oacc(directive))
    return;
  if (gimple *end = end_of(start)) {
    gimple_stmt_iterator at = gsi_for_stmt(end);
    gsi_insert_before(&at, marker_for(end_text, start), GSI_SAME_STMT);
  }
  if (!is_loop || gimple_omp_for_combined_p(directive))
    return;
  const bool is_simd = gimple_omp_for_kind(directive) == GF_OMP_FOR_KIND_SIMD;
  gimple_stmt_iterator at = gsi_after_labels(find_fallthru_edge(start->succs)->dest);
  gsi_insert_before(&at, marker_for(is_simd ? simd_round_text : round_text, outermost_loop(start)),
                    GSI_SAME_STMT);
}

const pass_data construct_pass_data = {
    GIMPLE_PASS, "papiinstr-constructs", OPTGROUP_NONE, TV_NONE, PROP_cfg, 0, 0, 0, 0};

class construct_pass : public gimple_opt_pass {
public:
  construct_pass() : gimple_opt_pass(construct_pass_data, g) {}

  unsigned execute(function *body) override {
    unsigned number = 0;
    for_each_statement([&](gimple *statement) { gimple_set_uid(statement, ++number); });
    if (seen_error() || !(flag_openmp || flag_openmp_simd))
      return 0;
    basic_block block = nullptr;
    FOR_EACH_BB_FN(block, body) {
      mark_construct(block);
    }
    free_dominance_info(CDI_DOMINATORS);
    return 0;
  }
};

void locate_start(gcall *call) {
  tree first = gimple_call_num_args(call) ? gimple_call_arg(call, 0) : NULL_TREE;
  tree code = first && TREE_CODE(first) == ADDR_EXPR ? TREE_OPERAND(first, 0) : NULL_TREE;
  if (code && TREE_CODE(code) == FUNCTION_DECL && starter_field(code))
    locate(call, DECL_SOURCE_LOCATION(code));
}

} // namespace

opt_pass *make_construct_pass() {
  return new construct_pass;
}

std::vector<openmp_loop> take_construct_markers() {
  take_keyword_markers();
  if (!flag_openmp && !flag_openmp_simd)
    return {};
  std::map<uint64_t, openmp_loop> constructs;
  std::vector<gimple *> markers;
  for_each_statement([&](gimple *statement) {
    if (auto *call = dyn_cast<gcall *>(statement))
      locate_start(call);
    const auto *marker = dyn_cast<gasm *>(statement);
    const std::string_view text = marker ? gimple_asm_string(marker) : "";
    if (text != end_text && text != round_text && text != simd_round_text)
      return;
    markers.push_back(statement);
    openmp_loop &found = constructs[tree_to_uhwi(TREE_VALUE(gimple_asm_input_op(marker, 0)))];
    found.location = gimple_location(statement);
    found.is_simd |= text == simd_round_text;
    (text == end_text ? found.end : found.round) = gimple_bb(statement);
    if (text == end_text)
      locate(call_after(statement), end_of_shared_work(found.location));
  });
  for (gimple *marker : markers)
    remove_statement(marker);
  std::vector<openmp_loop> loops;
  for (const auto &[number, found] : constructs)
    if (found.round && found.end)
      loops.push_back(found);
  return loops;
}

} // namespace papiinstr
