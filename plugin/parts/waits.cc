#include "plugin/parts/waits.h"

#include "common/profile.h"
#include "plugin/names.h"
#include "plugin/parts/end_directives.h"
#include "plugin/parts/part.h"
#include "plugin/probe.h"
#include "plugin/trees.h"

namespace papiinstr {
namespace {

bool is_timed(const site &body) {
  return !(body.profile & PI_COUNT_ONLY) &&
         (body.profile & (PI_PROFILE_FUNCTION | PI_PROFILE_NODE | PI_PROFILE_PATH));
}

std::string library_symbol(const gcall *call) {
  tree callee = gimple_call_fndecl(call);
  const std::string_view name = callee && DECL_EXTERNAL(callee) && DECL_NAME(callee)
                                    ? IDENTIFIER_POINTER(DECL_NAME(callee))
                                    : "";
  const bool may_be_libgomps = name.find("GOMP_") != name.npos || name.rfind("omp_", 0) == 0;
  return may_be_libgomps ? symbol_name(callee) : "";
}

/* A taskloop waits for its tasks, unless it has `nogroup`. */
bool is_taskloop_with_group(const gcall *call, const std::string &symbol) {
  constexpr unsigned flags_argument = 5, no_group = 1 << 11; /* libgomp's ABI */
  if (symbol.rfind("GOMP_taskloop", 0) != 0)
    return false;
  tree flags = gimple_call_arg(call, flags_argument);
  return TREE_CODE(flags) != INTEGER_CST || !(TREE_INT_CST_LOW(flags) & no_group);
}

bool waits(const gcall *call) {
  static const std::unordered_set<std::string> symbols = {
      "GOMP_barrier",
      "GOMP_barrier_cancel",
      "GOMP_loop_end",
      "GOMP_loop_end_cancel",
      "GOMP_sections_end",
      "GOMP_sections_end_cancel",
      "GOMP_single_copy_start",
      "GOMP_single_copy_end",
      "GOMP_workshare_task_reduction_unregister",
      "GOMP_critical_start",
      "GOMP_critical_name_start",
      "GOMP_ordered_start",
      "GOMP_doacross_wait",
      "GOMP_doacross_ull_wait",
      "GOMP_taskwait",
      "GOMP_taskwait_depend",
      "GOMP_taskgroup_end",
      "omp_set_lock",
      "omp_set_lock_",
      "omp_set_nest_lock",
      "omp_set_nest_lock_",
  };
  const std::string symbol = library_symbol(call);
  return symbols.count(symbol) || is_taskloop_with_group(call, symbol);
}

bool cancels_region(const gcall *call) {
  return library_symbol(call) == "GOMP_cancel" && integer_onep(gimple_call_arg(call, 0));
}

/* For the few calls to which GCC gives no location, that of the nearest statement with one. */
location_t location_near(gimple *call) {
  calculate_dominance_info(CDI_DOMINATORS);
  gimple_stmt_iterator at = gsi_for_stmt(call);
  for (basic_block block = gimple_bb(call); block->index != ENTRY_BLOCK; at = gsi_last_bb(block)) {
    for (; !gsi_end_p(at); gsi_prev(&at))
      if (gimple_has_location(gsi_stmt(at)) && !is_gimple_debug(gsi_stmt(at)))
        return gimple_location(gsi_stmt(at));
    block = get_immediate_dominator(CDI_DOMINATORS, block);
  }
  return UNKNOWN_LOCATION;
}

probe wait_probe(unit &owner, cgraph_node *function, const site &body, location_t where) {
  return {owner, owner.add_site(part_of(function, body, "omp wait", where))};
}

} // namespace

void add_wait_probes(unit &owner, cgraph_node *function, const site &body,
                     const std::vector<gcall *> &calls,
                     const std::function<bool(const gcall *)> & /*must_be_made*/) {
  std::vector<std::pair<gcall *, location_t>> found;
  for (gcall *call : calls)
    if (is_timed(body) && waits(call))
      found.emplace_back(call, location_near(call));
  free_dominance_info(CDI_DOMINATORS);
  for (const auto &[call, where] : found)
    wrap_call(call, wait_probe(owner, function, body, where));
}

/* libgomp miscounts a barrier to which threads come after their region was cancelled. */
void add_wait_for_team(unit &owner, cgraph_node *function, const site &body, tree starter) {
  const std::vector<gcall *> calls = calls_in_current_function();
  if (!is_timed(body) || std::any_of(calls.begin(), calls.end(), cancels_region))
    return;
  tree barrier = builtin_decl_explicit(BUILT_IN_GOMP_BARRIER);
  const probe around =
      wait_probe(owner, function, body, end_of_region(DECL_SOURCE_LOCATION(function->decl)));
  for (gimple *way_out : returns_of_current_function()) {
    gimple_seq code = around.enter();
    gimple_seq_add_stmt(&code, gimple_build_call(barrier, 0));
    gimple_seq_add_seq(&code, around.leave());
    branch_before(way_out, compare_with_zero(NE_EXPR, starter), profile_probability::likely(),
                  code);
  }
}

} // namespace papiinstr
