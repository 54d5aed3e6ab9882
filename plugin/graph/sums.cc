#include "plugin/graph/sums.h"

#include "plugin/graph/loops.h"
#include "plugin/trees.h"

namespace papiinstr {
namespace {

/* Each sum needs a PHI at each join and an addition at each exit, so a large switch would cost its
 * square. */
constexpr unsigned most_blocks_worth_vectorizing = 64, most_exits = 8;
constexpr HOST_WIDE_INT most_rounds_of_short_loop = 64;

bool always_returns(const gcall *call) {
  const int flags = gimple_call_flags(call);
  if (flags & (ECF_NORETURN | ECF_RETURNS_TWICE | ECF_LOOPING_CONST_OR_PURE))
    return false;
  return gimple_call_internal_p(call) || (flags & (ECF_CONST | ECF_PURE)) ||
         (gimple_call_builtin_p(call) && (flags & ECF_LEAF));
}

/* Whether the counters must be up to date at `statement`: they may be read, or it may be the last
 * to run. Gates poll, and so does a marker that reads. */
bool needs_counts(gimple *statement) {
  const auto *call = dyn_cast<gcall *>(statement);
  return polls(statement) || (call && !always_returns(call)) || stmt_could_throw_p(cfun, statement);
}

bool is_summable(const std::optional<marker> &found) {
  return found && !cfun->can_throw_non_call_exceptions && found->kind == marker::ADD &&
         found->has_fixed_index();
}

class loop_summer {
public:
  explicit loop_summer(const counters &all) : all(all), is_open(number_of_loops(cfun)) {
    for_each_statement([&](gimple *statement) {
      if (!needs_counts(statement))
        return;
      for (class loop *around = gimple_bb(statement)->loop_father; around && !is_open[around->num];
           around = loop_outer(around))
        is_open[around->num] = true;
    });
  }

  void run() {
    for (const marker &next : all.markers())
      if (is_summable(next))
        if (class loop *around = widest_loop_for(gimple_bb(next.statement)))
          move_to_register(next, around);
    gsi_commit_edge_inserts();
  }

private:
  /* A block that only some rounds reach gains only if the loop can be vectorized. */
  bool can_sum(class loop *around, basic_block block) const {
    if (!loop_outer(around) || is_open[around->num] || bb_has_abnormal_pred(around->header))
      return false;
    unsigned exits = 0;
    for (const loop_exit *way = around->exits->next; way->e; way = way->next)
      if (++exits > most_exits || (way->e->flags & EDGE_COMPLEX))
        return false;
    return exits && ((exits == 1 && around->num_nodes <= most_blocks_worth_vectorizing) ||
                     dominated_by_p(CDI_DOMINATORS, around->latch, block));
  }

  /* A crash or a jump out of a signal handler loses a sum, so it spans one long loop at most. */
  class loop *widest_loop_for(basic_block block) const {
    class loop *widest = nullptr;
    for (class loop *around = block->loop_father; can_sum(around, block);
         around = loop_outer(around)) {
      widest = around;
      block = around->header;
      const HOST_WIDE_INT rounds = get_max_loop_iterations_int(around);
      if (rounds < 0 || rounds > most_rounds_of_short_loop)
        break;
    }
    return widest;
  }

  tree start_sum(class loop *around, tree index) const {
    tree sum = create_tmp_reg(uint64_type_node);
    gsi_insert_on_edge(loop_preheader_edge(around), gimple_build_assign(sum, word(0)));
    for (const loop_exit *way = around->exits->next; way->e; way = way->next) {
      gimple_seq code = nullptr;
      all.add(&code, index, load(&code, sum));
      gsi_insert_seq_on_edge(way->e, code);
    }
    if (dump_file)
      fprintf(dump_file, "counter %lu is summed in a register in loop %d\n", tree_to_uhwi(index),
              around->num);
    return sum;
  }

  void move_to_register(const marker &addition, class loop *around) {
    tree &sum = sums[{around->num, tree_to_uhwi(addition.index)}];
    if (!sum)
      sum = start_sum(around, addition.index);
    insert_before(addition.statement, gimple_build_assign(sum, PLUS_EXPR, sum, addition.value));
    remove_statement(addition.statement);
  }

  const counters &all;
  std::vector<bool> is_open;                     /* by the loop's number: it needs the counts */
  std::map<std::pair<int, uint64_t>, tree> sums; /* by loop and counter */
};

/* `same` are additions of constants to one counter. The first takes over from the rest. */
void merge(const counters &all, const std::vector<marker> &same) {
  gimple_seq code = nullptr;
  tree total = word(0);
  for (const marker &next : same)
    total = compute(&code, PLUS_EXPR, total, next.value);
  all.add(&code, same.front().index, total);
  insert_before(same.front().statement, code);
  for (const marker &next : same)
    remove_statement(next.statement);
}

} // namespace

void sum_loops(const counters &all) {
  if (number_of_loops(cfun) <= 1)
    return;
  loop_optimizer_init(LOOPS_NORMAL | LOOPS_HAVE_RECORDED_EXITS);
  calculate_dominance_info(CDI_DOMINATORS);
  loop_summer(all).run();
  loop_optimizer_finalize();
}

void sum_neighbours(const counters &all) {
  std::map<uint64_t, std::vector<marker>> run;
  const auto end_run = [&] {
    for (const auto &[index, same] : run)
      if (same.size() > 1)
        merge(all, same);
    run.clear();
  };
  basic_block block = nullptr;
  FOR_EACH_BB_FN(block, cfun) {
    for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at)) {
      const std::optional<marker> found = all.marker_at(gsi_stmt(at));
      if (is_summable(found) && CONSTANT_CLASS_P(found->value))
        run[tree_to_uhwi(found->index)].push_back(*found);
      else if (gimple_has_volatile_ops(gsi_stmt(at)) || needs_counts(gsi_stmt(at)))
        end_run();
    }
    end_run();
  }
}

} // namespace papiinstr
