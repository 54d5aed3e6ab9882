#include "plugin/parts/loops.h"

#include "common/profile.h"
#include "plugin/cleanups.h"
#include "plugin/notices.h"
#include "plugin/parts/loop_nest.h"
#include "plugin/parts/part.h"
#include "plugin/probe.h"
#include "plugin/sources.h"

namespace papiinstr {
namespace {

unsigned profile_of(const source_loop &next, unsigned asked) {
  const bool is_auto = asked & PI_MEASURE_AUTO;
  const bool counts_only = (asked & PI_COUNT_ONLY) || (is_auto && next.is_brief);
  const unsigned measure = counts_only ? PI_COUNT_ONLY : is_auto ? PI_MEASURE_AUTO : 0;
  return PI_PROFILE_FUNCTION | PI_COUNTS_ROUNDS | measure;
}

void count_rounds(const source_loop &next, const counters &counts, unsigned counter) {
  for (edge way : next.round_edges)
    gsi_insert_seq_on_edge(way, counts.increment(counter));
  if (!next.round)
    return;
  gimple *first = gsi_stmt(gsi_start_nondebug_after_labels_bb(next.round));
  gimple_stmt_iterator at = gsi_after_labels(next.round);
  if (first && is_gimple_call(first) && (gimple_call_flags(first) & ECF_RETURNS_TWICE))
    insert_before_first_return(as_a<gcall *>(first), counts.increment(counter));
  else
    gsi_insert_seq_before(&at, counts.increment(counter), GSI_SAME_STMT);
}

} // namespace

void add_loop_probes(unit &owner, counters &counts, cgraph_node *function, const site &body,
                     const std::vector<openmp_loop> &constructs) {
  const unsigned depth = (body.profile & PI_LOOP_DEPTH) / PI_ONE_LOOP_LEVEL;
  const std::vector<source_loop> loops =
      find_loops(depth ? depth : unsigned{PI_DEFAULT_LOOP_DEPTH}, constructs);
  std::vector<std::pair<const source_loop *, probe>> timed;
  for (const source_loop &next : loops) {
    site part = part_of(function, body, "loop@" + std::to_string(place_of(next.location).line),
                        next.location);
    const unsigned profile = part.profile = profile_of(next, body.profile);
    if (dump_file)
      fprintf(dump_file, "'%s' is %s\n", part.name.c_str(),
              profile & PI_COUNT_ONLY ? "counted only" : "timed");
    const unsigned index = owner.add_site(part);
    const unsigned calls = owner.site_at(index).calls_counter =
        counts.allocate_calls(2, index, profile & PI_MEASURE_AUTO);
    count_rounds(next, counts, calls + 1);
    if (!(profile & PI_COUNT_ONLY))
      timed.emplace_back(&next,
                         profile & PI_MEASURE_AUTO ? probe(counts, calls) : probe(owner, index));
    else
      for (edge way : next.entries)
        gsi_insert_seq_on_edge(way, counts.increment(calls));
  }
  /* One edge may leave several loops and enter another. */
  for (auto next = timed.rbegin(); next != timed.rend(); ++next)
    for (edge way : next->first->exits)
      gsi_insert_seq_on_edge(way, next->second.leave());
  for (const auto &[next, around] : timed)
    for (edge way : next->entries)
      gsi_insert_seq_on_edge(way, around.enter());
  start_recording_case_labels();
  gsi_commit_edge_inserts();
  end_recording_case_labels();
  for (const auto &next : timed)
    for (gcall *call : next.first->throwing_calls)
      add_call_cleanup(call, [&] { return next.second.leave_by_exception(); });
}

} // namespace papiinstr
