/* The pass sees the whole unit once, when every function has a CFG and OpenMP regions are
 * functions of their own, but nothing is in SSA form, inlined or optimized. What it counts is
 * therefore the source's, at every -O level. */
#include "plugin/pass.h"

#include "common/profile.h"
#include "plugin/brevity.h"
#include "plugin/constants.h"
#include "plugin/convention.h"
#include "plugin/graph/lowering.h"
#include "plugin/graph/profile.h"
#include "plugin/names.h"
#include "plugin/notices.h"
#include "plugin/parts/loops.h"
#include "plugin/parts/starters.h"
#include "plugin/parts/waits.h"
#include "plugin/pointers.h"
#include "plugin/probe.h"
#include "plugin/recording.h"
#include "plugin/selection.h"
#include "plugin/simulate/code.h"
#include "plugin/simulate/places.h"
#include "plugin/sources.h"
#include "plugin/tail_calls.h"
#include "plugin/trees.h"
#include "plugin/warnings.h"
#include "plugin/weak.h"

namespace papiinstr {
namespace {

/* Stops GCC from merging or dropping calls of a function that now has an effect. */
void declare_side_effects(cgraph_node *function) {
  function->set_const_flag(false, false);
  function->set_pure_flag(false, false);
}

/* Leaves PI_MEASURE_AUTO only where there is a choice, and PI_MEASURE_EVERY nowhere. */
unsigned with_measure_settled(unsigned profile) {
  const unsigned deciding = PI_PROFILE_FUNCTION | PI_PROFILE_NODE | PI_PROFILE_PATH | PI_COUNT_ONLY;
  return profile & ~((profile & deciding) == PI_PROFILE_FUNCTION ? PI_MEASURE_EVERY : PI_MEASURE);
}

bool is_main(const cgraph_node *function) {
  const std::string symbol = symbol_name(function->decl);
  return symbol == "main" || symbol == "MAIN__";
}

void repair_current_function() {
  if (loops_state_satisfies_p(LOOPS_NEED_FIXUP)) {
    calculate_dominance_info(CDI_DOMINATORS);
    fix_loop_structure(nullptr);
    free_dominance_info(CDI_DOMINATORS);
  }
  cgraph_edge::rebuild_edges();
}

class instrumenter {
public:
  explicit instrumenter(const options &settings) : settings(settings), chosen(settings) {}

  void run(const std::vector<cgraph_node *> &functions) {
    for (cgraph_node *function : functions) {
      push_cfun(DECL_STRUCT_FUNCTION(function->decl));
      openmp_loops[function] = take_construct_markers();
      pop_cfun();
    }
    constant_carriers carriers(functions);
    note_taken_addresses(chosen, output);
    tail_calls = find_tail_calls(functions);
    std::unordered_map<cgraph_node *, std::optional<site>> bodies, as_asked;
    for (cgraph_node *function : functions) {
      std::optional<site> &body = bodies[function] = chosen.body_site(function);
      if (body && (body->profile & PI_PROFILE_LOOP))
        as_asked[function] = body;
      if (starter_field(function->decl))
        tail_calls.erase(function); /* it has more to do before it returns */
      if (body)
        choose_body_measure(function, *body);
      if (body && (body->profile & PI_PROFILE_GRAPH) && !returning)
        returning.emplace(functions);
    }
    for (cgraph_node *function : functions) {
      const std::optional<site> &body = bodies[function];
      if (!can_hold_code(function))
        continue;
      if (settings.simulate)
        mark_for_simulation(function->decl, body ? &*body : nullptr);
      push_cfun(DECL_STRUCT_FUNCTION(function->decl));
      free_dominance_info(CDI_DOMINATORS);
      instrument(function, body, as_asked[function]);
      repair_current_function();
      pop_cfun();
    }
    if (output.has_sites()) {
      check_convention();
      carriers.keep_inlined();
      soften_warnings();
    }
    counts.define();
    output.define(counts.size() ? address_of(counts.variable()) : NULL_TREE, counts.size(),
                  define_weak_symbols(chosen),
                  settings.simulate ? simulation_address() : NULL_TREE);
    hand_over_counters(output, counts);
  }

private:
  using call_probes = std::unordered_map<gcall *, probe>;

  void choose_body_measure(cgraph_node *function, site &body) {
    body.profile = with_measure_settled(body.profile);
    /* On another thread, no caller would hold the cost of an OpenMP region or task. */
    if (starter_field(function->decl))
      body.profile &= ~PI_MEASURE_AUTO;
    if (!(body.profile & PI_MEASURE_AUTO))
      return;
    /* Something must hold the cost of the functions that are only counted. */
    const char *why_long =
        is_main(function) ? "is the program" : lengths.cost_of(function).why_long;
    if (!why_long)
      body.profile ^= PI_MEASURE_AUTO | PI_COUNT_ONLY;
    explain(settings, function->decl, body.name,
            why_long ? std::string("timed unless its calls prove short: it ") + why_long
                     : "counted only: it is small, and has no loop and no call that may "
                       "take long; measure=every times it");
  }

  /* Each step goes around the code of those before it, except that a notice touches its call. */
  void instrument(cgraph_node *function, const std::optional<site> &body,
                  const std::optional<site> &with_loops) {
    const std::vector<gcall *> calls = calls_in_current_function();
    std::optional<recording> recorded;
    std::optional<probe> body_probe;
    if (body) {
      const unsigned index = output.add_site(*body);
      body_probe = add_body_site(function, index, recorded.emplace(output.site_at(index), nullptr));
    }
    if (with_loops)
      add_loop_probes(output, counts, function, *with_loops, openmp_loops[function]);
    send_starters(output, calls);
    if (body)
      add_wait_probes(output, function, *body, calls, [&](const gcall *call) {
        return chosen.call_site(cgraph_node::get_create(gimple_call_fndecl(call))) != nullptr;
      });
    const call_probes around =
        can_hold_call_sites(function) ? add_call_sites(calls, tail_calls[function]) : call_probes();
    add_notices(output, calls);
    if (body_probe) {
      recorded->store_in(body_probe->token());
      wrap_body(*body_probe);
    }
    if (starter_field(function->decl)) {
      tree starter = create_tmp_reg(uint64_type_node);
      if (body && is_run_by_team(function->decl))
        add_wait_for_team(output, function, *body, starter);
      receive_starter(output, starter);
    }
    for (const tail_call &tail : tail_calls[function]) {
      std::vector<probe> open;
      if (around.count(tail.call))
        open.push_back(around.at(tail.call));
      if (body_probe)
        open.push_back(*body_probe);
      if (!open.empty() || tail.skipped_probes || tail.depth_test)
        keep_as_jump(tail, open);
    }
  }

  /* The CFG is still untouched. Returns the probe to put around the body, if it needs one. */
  std::optional<probe> add_body_site(cgraph_node *function, unsigned index, recording &recorded) {
    const site &body = output.site_at(index);
    declare_side_effects(function);
    /* The definition that a call would reach instead may have no probes. */
    if (DECL_EXTERNAL(function->decl))
      DECL_DISREGARD_INLINE_LIMITS(function->decl) = 1;
    std::optional<probe> around;
    tree path_key = path_key_for(body.profile);
    const bool counts_only = body.profile & PI_COUNT_ONLY;
    if (path_key || ((body.profile & PI_PROFILE_FUNCTION) && !counts_only))
      around = new_probe(index, path_key);
    if (body.profile & PI_PROFILE_GRAPH)
      add_graph_probes(output, index, counts, *returning, around ? &*around : nullptr,
                       tail_calls[function]);
    if ((body.profile & PI_PROFILE_FUNCTION) && counts_only)
      add_counters(index, recorded, nullptr, tail_calls[function]);
    return around;
  }

  unsigned new_calls_counter(unsigned index) {
    site &counted = output.site_at(index);
    return counted.calls_counter = counts.allocate_calls(counted.profile & PI_COUNTS_ROUNDS ? 2 : 1,
                                                         index, counted.profile & PI_MEASURE_AUTO);
  }

  /* For a count-only site at `call`, or if that is null, in the body. */
  void add_counters(unsigned index, recording &recorded, gcall *call,
                    std::vector<tail_call> &tails) {
    const unsigned calls = new_calls_counter(index);
    if (call)
      insert_before(call, counts.increment(calls));
    else
      insert_at_entry(counts.increment(calls));
    recorded.count_in(counts, calls + 1);
    for (size_t i = 0; recorded.waits_for_return() && i < tails.size(); i++)
      if (!call || tails[i].call == call)
        add_depth_test(tails[i], counts, index);
  }

  probe new_probe(unsigned index, tree path_key = NULL_TREE) {
    if (output.site_at(index).profile & PI_MEASURE_AUTO)
      return {counts, new_calls_counter(index)};
    return {output, index, path_key};
  }

  /* Last call first, so that splitting a block at each moves every statement only once. */
  call_probes add_call_sites(const std::vector<gcall *> &calls, std::vector<tail_call> &tails) {
    call_probes around;
    for (auto next = calls.rbegin(); next != calls.rend(); ++next) {
      gcall *call = *next;
      tree callee = gimple_call_fndecl(call);
      const site *common = callee ? chosen.call_site(cgraph_node::get_create(callee)) : nullptr;
      if (!common)
        continue;
      const unsigned index = output.add_site(*common);
      output.site_at(index).profile = with_measure_settled(common->profile);
      const place where = place_of(gimple_location(call));
      output.site_at(index).call_file = where.file;
      output.site_at(index).call_line = where.line;
      recording recorded(output.site_at(index), call);
      if (common->profile & PI_COUNT_ONLY) {
        add_counters(index, recorded, call, tails);
        continue;
      }
      const probe &added = around.try_emplace(call, new_probe(index)).first->second;
      wrap_call(call, added);
      recorded.store_in(added.token());
    }
    return around;
  }

  const options &settings;
  selection chosen;
  brevity lengths;
  unit output;
  counters counts;
  tail_call_map tail_calls;
  std::unordered_map<cgraph_node *, std::vector<openmp_loop>> openmp_loops;
  std::optional<returning_calls> returning;
};

const pass_data probe_pass_data = {
    SIMPLE_IPA_PASS, "papiinstr", OPTGROUP_NONE, TV_NONE, 0, 0, 0, 0, 0};

class probe_pass : public simple_ipa_opt_pass {
public:
  explicit probe_pass(const options &settings)
      : simple_ipa_opt_pass(probe_pass_data, g), settings(settings) {}

  unsigned execute(function * /*none*/) override {
    const std::vector<cgraph_node *> functions = functions_with_bodies();
    if (!functions.empty() && !seen_error())
      instrumenter(settings).run(functions);
    return 0;
  }

private:
  const options &settings;
};

} // namespace

opt_pass *make_probe_pass(const options &settings) {
  return new probe_pass(settings);
}

} // namespace papiinstr
