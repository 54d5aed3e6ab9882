#include "runtime/snapshot/cure.h"

enum kind {
  GATED_CALLS,
  NAMED_CALLS, /* `suggest` keeps these */
  OTHER_CALLS,
  REGIONS,
  PIECES,
  KINDS
};

enum {
  SLOW_PAIR_NS = 250, /* reading the clock alone never takes as long */
};

#define WITHOUT_SHORT_FUNCTIONS "without the functions that `papiinstr suggest` lists"

static enum kind kind_of(const struct pi_site *site) {
  if (site->timed_pieces)
    return PIECES;
  if (site->description.kind == PI_SITE_REGION)
    return REGIONS;
  if (site->description.profile & PI_NAMED)
    return NAMED_CALLS;
  return pi_is_gated(site) ? GATED_CALLS : OTHER_CALLS;
}

static enum kind commonest_kind(const struct pi_thread_copy *threads) {
  uint64_t probes[KINDS] = {0};
  for (const struct pi_thread_copy *thread = threads; thread; thread = thread->next) {
    for (size_t i = 0; i < thread->callpath_count; i++) {
      const struct pi_callpath_copy *copy = &thread->callpaths[i];
      if (copy->callpath)
        probes[kind_of(pi_callpath_site(copy->callpath))] += 2 * copy->sums.calls;
    }
    PI_FOR_EACH(const struct pi_piece_row, row, &thread->pieces) {
      const struct pi_site *site = row->entry.owner;
      probes[PIECES] += site->timed_pieces ? row->sums.calls : 0;
    }
  }
  enum kind commonest = 0;
  for (enum kind kind = 0; kind < KINDS; kind++)
    if (probes[kind] > probes[commonest])
      commonest = kind;
  return commonest;
}

static bool events_are_slow(void) {
  uint64_t pair = pi_measuring.call_cost.inner[0] + pi_measuring.call_cost.outer[0];
  return pi_measuring.width > 1 && pi_scale_to_ns(pi_bucket_scale, pair) > SLOW_PAIR_NS;
}

const char *pi_cure_for_probes(const struct pi_thread_copy *threads) {
  enum kind kind = commonest_kind(threads);
  if (kind == PIECES)
    return "time the nodes and paths of fewer functions, or rebuild with count-only";
  if (kind == NAMED_CALLS && pi_traces_every_call())
    return "a trace times every call, so name fewer short functions";
  if (kind == NAMED_CALLS && !events_are_slow())
    return "set PAPIINSTR_SAMPLE=auto, or rebuild the shortest functions with count-only";
  if (kind != REGIONS && pi_traces_every_call())
    return "a trace times every call, so rebuild " WITHOUT_SHORT_FUNCTIONS;
  if (kind == OTHER_CALLS)
    return "rebuild with measure=auto, or " WITHOUT_SHORT_FUNCTIONS;
  if (events_are_slow())
    return "these events are slow to read here, so count others or set PAPIINSTR_SAMPLE=auto";
  return kind == REGIONS ? "put more work in each region, or set PAPIINSTR_SAMPLE=auto"
                         : "set PAPIINSTR_SAMPLE=auto, or rebuild " WITHOUT_SHORT_FUNCTIONS;
}
