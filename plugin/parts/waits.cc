#include "plugin/parts/waits.h"

#include "common/profile.h"
#include "plugin/notices.h"
#include "plugin/parts/end_directives.h"
#include "plugin/parts/libgomp.h"
#include "plugin/parts/part.h"
#include "plugin/probe.h"
#include "plugin/trees.h"

namespace papiinstr {
namespace {

bool is_timed(const site &body) {
  return !(body.profile & PI_COUNT_ONLY) &&
         (body.profile & (PI_PROFILE_FUNCTION | PI_PROFILE_NODE | PI_PROFILE_PATH));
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

/* gfortran's LOGICAL(4). The link step of -flto would warn of any other type. */
tree logical_type() {
  tree type = make_unsigned_type(32);
  TREE_SET_CODE(type, BOOLEAN_TYPE);
  TYPE_MAX_VALUE(type) = build_int_cst(type, 1);
  TYPE_PRECISION(type) = 1;
  return type;
}

/* Null unless the call sets a lock. Without -fopenmp the program may have stubs of its own, and
 * none to test a lock. */
tree lock_test_for(const gcall *call) {
  std::string symbol = library_symbol(call);
  if (!flag_openmp || symbol.rfind("omp_set_", 0) != 0 || gimple_call_num_args(call) != 1)
    return NULL_TREE;
  tree name = get_identifier(symbol.replace(0, strlen("omp_set"), "omp_test").c_str());
  if (const cgraph_node *known = cgraph_node::get_for_asmname(name))
    return INTEGRAL_TYPE_P(TREE_TYPE(TREE_TYPE(known->decl))) ? known->decl : NULL_TREE;
  tree result = symbol == "omp_test_lock_" ? logical_type() : integer_type_node;
  tree test = build_fn_decl(IDENTIFIER_POINTER(name), function_type(result, {ptr_type_node}));
  SET_DECL_ASSEMBLER_NAME(test, name);
  cgraph_node::get_create(test);
  return test;
}

class wait_site {
public:
  wait_site(unit &owner, cgraph_node *function, const site &body, location_t where)
      : owner(owner), index(owner.add_site(part_of(function, body, "omp wait", where))) {}

  void time(gcall *call) const {
    wrap_call(call, probe(owner, index));
  }

  /* `code` computes `needless`. Where that is not 0, the call is left out, and is a wait of no
   * length, for which no clock is read. The call does not end its block. */
  void time_unless(gcall *call, gimple_seq code, tree needless) const {
    insert_before(call, code);
    code = nullptr;
    tree slot = converted(&code, uint64_type_node, owner.slot_address(index));
    gimple_seq_add_seq(&code, notify(owner, PI_NO_WAIT, slot));
    basic_block arm = branch_before(call, compare_with_zero(NE_EXPR, needless),
                                    profile_probability::even(), code);
    redirect_edge_succ(single_succ_edge(arm), split_block(gimple_bb(call), call)->dest);
    time(call);
  }

private:
  const unit &owner;
  unsigned index;
};

} // namespace

void add_wait_probes(unit &owner, cgraph_node *function, const site &body,
                     const std::vector<gcall *> &calls,
                     const std::function<bool(const gcall *)> &must_be_made) {
  std::vector<std::pair<gcall *, location_t>> found;
  for (gcall *call : calls)
    if (is_timed(body) && waits(call))
      found.emplace_back(call, location_near(call));
  free_dominance_info(CDI_DOMINATORS);
  for (const auto &[call, where] : found) {
    const wait_site wait(owner, function, body, where);
    tree test = stmt_ends_bb_p(call) || must_be_made(call) ? NULL_TREE : lock_test_for(call);
    if (!test) {
      wait.time(call);
      continue;
    }
    gimple_seq code = nullptr;
    tree was_free = result_of(&code, test, unshare_expr(gimple_call_arg(call, 0)));
    wait.time_unless(call, code, was_free);
  }
}

/* In a region that can be cancelled this is the code of a cancellation point and a barrier. libgomp
 * miscounts any other barrier to which threads come after the cancellation. */
void add_wait_for_team(unit &owner, cgraph_node *function, const site &body, tree starter) {
  if (!is_timed(body))
    return;
  const std::vector<gcall *> calls = calls_in_current_function();
  const bool can_cancel = std::any_of(calls.begin(), calls.end(), cancels_region);
  const wait_site wait(owner, function, body, end_of_region(DECL_SOURCE_LOCATION(function->decl)));
  for (gimple *way_out : returns_of_current_function()) {
    gcall *barrier = gimple_build_call(
        builtin_decl_explicit(can_cancel ? BUILT_IN_GOMP_BARRIER_CANCEL : BUILT_IN_GOMP_BARRIER),
        0);
    gimple_call_set_nothrow(barrier, true);
    branch_before(way_out, compare_with_zero(NE_EXPR, starter), profile_probability::likely(),
                  barrier);
    gimple_seq code = nullptr;
    tree threads = result_of(&code, builtin_decl_explicit(BUILT_IN_OMP_GET_NUM_THREADS));
    tree needless = temporary(boolean_type_node);
    gimple_seq_add_stmt(&code, gimple_build_assign(needless, EQ_EXPR, threads, integer_one_node));
    if (can_cancel) {
      tree cancelled = result_of(&code, builtin_decl_explicit(BUILT_IN_GOMP_CANCELLATION_POINT),
                                 integer_one_node);
      needless =
          compute(&code, BIT_IOR_EXPR, needless, converted(&code, boolean_type_node, cancelled));
    }
    wait.time_unless(barrier, code, needless);
  }
}

} // namespace papiinstr
