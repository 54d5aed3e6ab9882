#include "plugin/parts/starters.h"

#include "plugin/notices.h"
#include "plugin/parts/libgomp.h"
#include "plugin/trees.h"

namespace papiinstr {
namespace {

constexpr char region_variable[] = "papiinstr.region_starter",
               task_variable[] = "papiinstr.task_starter";

/* Code for an accelerator is left alone, and so is a taskwait, which GCC treats as a task. */
tree add_variable(gimple_stmt_iterator *at, bool *skips_body, walk_stmt_info * /*walk*/) {
  gimple *construct = gsi_stmt(*at);
  const bool is_task = gimple_code(construct) == GIMPLE_OMP_TASK;
  *skips_body = gimple_code(construct) == GIMPLE_OMP_TARGET;
  if (is_task ? gimple_omp_task_taskwait_p(construct)
              : gimple_code(construct) != GIMPLE_OMP_PARALLEL)
    return NULL_TREE;
  *skips_body = true;
  walk_stmt_info inner = {};
  walk_gimple_seq_mod(gimple_omp_body_ptr(construct), add_variable, nullptr, &inner);

  tree variable = create_tmp_var_raw(uint64_type_node);
  DECL_NAME(variable) = get_identifier(is_task ? task_variable : region_variable);
  DECL_CONTEXT(variable) = cfun->decl;
  DECL_SEEN_IN_BIND_EXPR_P(variable) = 1;
  tree clause = build_omp_clause(gimple_location(construct), OMP_CLAUSE_FIRSTPRIVATE);
  OMP_CLAUSE_DECL(clause) = variable;
  tree *last = gimple_omp_taskreg_clauses_ptr(construct);
  while (*last)
    last = &OMP_CLAUSE_CHAIN(*last);
  *last = clause;

  gbind *scope = gimple_build_bind(variable, nullptr, NULL_TREE);
  gsi_insert_before(at, scope, GSI_SAME_STMT);
  gimple_stmt_iterator old = *at;
  gsi_prev(at);
  gsi_remove(&old, false);
  gimple_bind_add_stmt(scope, gimple_build_assign(variable, word(0)));
  gimple_bind_add_stmt(scope, construct);
  return NULL_TREE;
}

const pass_data starter_pass_data = {
    GIMPLE_PASS, "papiinstr-starters", OPTGROUP_NONE, TV_NONE, PROP_gimple_any, 0, 0, 0, 0};

class starter_pass : public gimple_opt_pass {
public:
  starter_pass() : gimple_opt_pass(starter_pass_data, g) {}

  bool gate(function * /*body*/) override {
    return flag_openmp && !seen_error();
  }

  unsigned execute(function *body) override {
    gimple_seq code = gimple_body(body->decl);
    walk_stmt_info walk = {};
    walk_gimple_seq_mod(&code, add_variable, nullptr, &walk);
    gimple_set_body(body->decl, code);
    return 0;
  }
};

tree field_in(tree data) {
  for (tree field = TREE_CODE(data) == RECORD_TYPE ? TYPE_FIELDS(data) : NULL_TREE; field;
       field = DECL_CHAIN(field))
    if (DECL_NAME(field) &&
        (id_equal(DECL_NAME(field), region_variable) || id_equal(DECL_NAME(field), task_variable)))
      return field;
  return NULL_TREE;
}

tree member(tree data, tree field) {
  return build3(COMPONENT_REF, TREE_TYPE(field), data, field, NULL_TREE);
}

} // namespace

opt_pass *make_starter_pass() {
  return new starter_pass;
}

/* Each such function of libgomp takes the code and then its data. */
void send_starters(const unit &owner, const std::vector<gcall *> &calls) {
  for (gcall *call : calls) {
    if (!flag_openmp || gimple_call_num_args(call) < 2 ||
        TREE_CODE(gimple_call_arg(call, 1)) != ADDR_EXPR)
      continue;
    tree data = TREE_OPERAND(gimple_call_arg(call, 1), 0);
    tree field = field_in(TREE_TYPE(data));
    if (!field)
      continue;
    tree starter = temporary(uint64_type_node);
    gimple_seq code = notify(owner, PI_FIND_STARTER, word(0), starter);
    gimple_seq_add_stmt(&code, gimple_build_assign(member(data, field), starter));
    insert_before(call, code);
  }
}

/* The function that copies a task's data has two arguments. */
tree starter_field(tree function) {
  tree data = DECL_ARGUMENTS(function);
  if (!flag_openmp || !DECL_ARTIFICIAL(function) || !data || DECL_CHAIN(data) ||
      !POINTER_TYPE_P(TREE_TYPE(data)))
    return NULL_TREE;
  return field_in(TREE_TYPE(TREE_TYPE(data)));
}

bool is_run_by_team(tree function) {
  tree field = starter_field(function);
  return field && id_equal(DECL_NAME(field), region_variable);
}

/* No exception leaves a region or task. */
void receive_starter(const unit &owner, tree starter) {
  tree loan = create_tmp_var(
      build_array_type_nelts(uint64_type_node, sizeof(pi_borrowing) / sizeof(uint64_t)));
  TREE_ADDRESSABLE(loan) = 1;
  const auto tell = [&](pi_notice notice) {
    gimple_seq code = nullptr;
    tree address = converted(&code, uint64_type_node, build_fold_addr_expr(loan));
    gimple_seq_add_seq(&code, notify(owner, notice, address));
    return code;
  };
  tree data = build_simple_mem_ref(DECL_ARGUMENTS(cfun->decl));
  TREE_THIS_NOTRAP(data) = 1;
  gimple_seq code = nullptr;
  gimple_seq_add_stmt(&code, gimple_build_assign(starter, member(data, starter_field(cfun->decl))));
  const auto set = [&](size_t offset, tree value) {
    tree field = word_at(build_fold_addr_expr(loan), offset, uint64_type_node);
    gimple_seq_add_stmt(&code, gimple_build_assign(field, value));
  };
  set(offsetof(pi_borrowing, starter), starter);
  tree place = word(0);
  if (is_run_by_team(cfun->decl)) {
    tree number = result_of(&code, builtin_decl_explicit(BUILT_IN_OMP_GET_THREAD_NUM));
    place = compute(&code, PLUS_EXPR, converted(&code, uint64_type_node, number), word(1));
  }
  set(offsetof(pi_borrowing, place_in_team), place);
  gimple_seq_add_seq(&code, tell(PI_BORROW_STARTER));
  insert_at_entry(code);
  for (gimple *way_out : returns_of_current_function())
    insert_before(way_out, tell(PI_RETURN_STARTER));
}

} // namespace papiinstr
