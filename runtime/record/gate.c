#include "runtime/record/gate.h"

#include "runtime/record/reading.h"

enum {
  /* Probes may take this long on each thread, and this part of its time on the CPU besides. */
  ALLOWANCE_NS = 1000000,
  SHARE_OF_RUN = 64,
  /* A site is left alone until its own probes have taken this part of the time so far. */
  SITE_SHARE_OF_RUN = 4096,
  FEWEST_CALLS = 64,
  /* Calls are short if their probes add more than this part to them. A probe that reads costly
   * counters makes more calls short, but never those near PI_ALWAYS_TIMED_NS. */
  SHARE_OF_CALL = 32,
  /* Calls with no timed caller have nobody to give their cost to, so they must be much shorter. */
  SHARE_OF_OUTERMOST_CALL = 2,
  LONGEST_SHORT_NS = PI_ALWAYS_TIMED_NS * 4 / 5,
  /* One call in a period passes a closed gate, so the period bounds the long calls that can go
   * unseen. A passage takes 10 ns, but 60 ns where hundreds of gates keep each other out of the
   * caches and the branch predictor. So the period grows with their number. */
  SHORTEST_PERIOD = 64,
  LONGEST_PERIOD = 1024,
  PERIOD_FOR_EACH_GATE = 8,
  FIRST_REVIEW = 16,
  MOST_CALLS_BETWEEN_REVIEWS = 1024,
  /* A spot check sees one call, always at the same place in the period, and so misses calls that
   * are rarely long. So a gate is also opened for a trial of this many calls or more, as often as
   * keeps the trials within this part of a thread's time. */
  TRIAL_CALLS = 512,
  TRIALS_SHARE_OF_RUN = 128,
};

static uint64_t gates_ever_closed;

static uint64_t in_ns(uint64_t time) {
  return pi_scale_to_ns(pi_bucket_scale, time);
}

static uint64_t probe_ns(void) {
  return in_ns(pi_measuring.call_cost.inner[0] + pi_measuring.call_cost.outer[0]);
}

static uint64_t short_ns(bool cost_would_be_lost) {
  uint64_t limit = (cost_would_be_lost ? SHARE_OF_OUTERMOST_CALL : SHARE_OF_CALL) * probe_ns();
  return limit < LONGEST_SHORT_NS ? limit : LONGEST_SHORT_NS;
}

static uint64_t mask_of(const struct pi_slot *slot) {
  return __atomic_load_n(&slot->skip_mask, __ATOMIC_RELAXED);
}

static uint64_t closed_mask(void) {
  uint64_t wanted = PERIOD_FOR_EACH_GATE * __atomic_load_n(&gates_ever_closed, __ATOMIC_RELAXED);
  uint64_t period = SHORTEST_PERIOD;
  while (period < wanted && period < LONGEST_PERIOD)
    period *= 2;
  return period - 1;
}

/* Threads may race here. Whatever the slot's two words say meanwhile, each call is either timed or
 * counted, and the last thread to leave has made both agree with the last decision. */
static void set_gate(struct pi_site *site, bool closed) {
  if (closed && !__atomic_exchange_n(&site->has_untimed_calls, true, __ATOMIC_SEQ_CST))
    __atomic_fetch_add(&gates_ever_closed, 1, __ATOMIC_RELAXED);
  struct pi_slot *slot = __atomic_load_n(&site->slot, __ATOMIC_RELAXED);
  if (!slot || site->off || (!closed && pi_slot_site(slot) && !mask_of(slot)))
    return;
  __atomic_store_n(&site->gate_is_closed, closed, __ATOMIC_SEQ_CST);
  do {
    closed = __atomic_load_n(&site->gate_is_closed, __ATOMIC_SEQ_CST);
    __atomic_store_n(&slot->skip_mask, closed ? closed_mask() : 0, __ATOMIC_SEQ_CST);
    __atomic_store_n(&slot->hash, closed ? 0 : site->hash, __ATOMIC_SEQ_CST);
  } while (closed != __atomic_load_n(&site->gate_is_closed, __ATOMIC_SEQ_CST));
}

static bool is_over_budget(const struct pi_thread *thread, uint64_t run_ns) {
  /* Under PAPIINSTR_RAW the probes' cost is not added up. */
  int64_t spent_ns =
      (int64_t)(pi_options.raw ? run_ns : in_ns(thread->overhead[0]) - thread->overhead_wait_ns);
  return spent_ns > (int64_t)(ALLOWANCE_NS + run_ns / SHARE_OF_RUN);
}

/* The mean is of all calls since the gate was last closed, so a slow one is outweighed as soon as
 * the others have cost a small part of what it took. Closing a gate for the first time gives up the
 * function's figures, and only that has to be worth it. */
static void close_if_short(const struct pi_thread *thread, struct pi_thread_site *here) {
  struct pi_site *site = (struct pi_site *)here->entry.owner;
  bool has_figures = !__atomic_load_n(&site->has_untimed_calls, __ATOMIC_RELAXED);
  uint64_t run_ns = in_ns(pi_time() - thread->began);
  run_ns -= thread->wait_ns < run_ns ? thread->wait_ns : run_ns;
  if (has_figures && !is_over_budget(thread, run_ns))
    return;
  uint64_t running_ns, calls = pi_durations_total(&here->durations, &running_ns);
  running_ns -= here->preempted_ns;
  uint64_t new_calls = calls - here->calls_before;
  if (new_calls < (has_figures ? FEWEST_CALLS : TRIAL_CALLS) ||
      (has_figures && new_calls * probe_ns() < run_ns / SITE_SHARE_OF_RUN) ||
      (int64_t)(running_ns - here->running_ns_before) >=
          (int64_t)(new_calls * short_ns(has_figures && !thread->top->depth)))
    return;
  here->calls_before = calls;
  here->running_ns_before = running_ns;
  set_gate(site, true);
}

uint64_t pi_gate_review(struct pi_thread *thread, const struct pi_callpath *callpath) {
  PI_CHECK(thread->busy);
  const struct pi_site *site = pi_callpath_site(callpath);
  /* A whole trace wants every call, and simulated runs must repeat. */
  if (!pi_is_gated(site) || pi_traces_every_call() || pi_measuring.plan->simulated)
    return UINT64_MAX - callpath->calls;
  if (site->slot && pi_slot_site(site->slot)) /* else this is a spot check */
    close_if_short(thread, pi_thread_site_of(callpath));
  uint64_t gap = FIRST_REVIEW + callpath->calls / 4;
  return gap < MOST_CALLS_BETWEEN_REVIEWS ? gap : MOST_CALLS_BETWEEN_REVIEWS;
}

static void open_if_trial_is_due(struct pi_thread *thread, struct pi_site *site, uint64_t now) {
  if (in_ns(now - thread->last_trial) / TRIALS_SHARE_OF_RUN < 2 * probe_ns() * TRIAL_CALLS)
    return;
  thread->last_trial = now;
  set_gate(site, false);
}

/* Calls that come faster than a long one takes are not long. */
bool pi_gate_wants_check(struct pi_thread *thread, struct pi_slot *slot) {
  PI_CHECK(thread->busy);
  if (((const struct pi_site *)slot->record)->off)
    return false;
  struct pi_thread_site *here = pi_table_find(&thread->sites, slot->record, 0);
  if (!here)
    return true;
  uint64_t before = here->last_passage, mask = mask_of(slot);
  here->last_passage = pi_time();
  if (mask && mask < closed_mask())
    __atomic_compare_exchange_n(&slot->skip_mask, &mask, closed_mask(), false, __ATOMIC_RELAXED,
                                __ATOMIC_RELAXED);
  if (in_ns(here->last_passage - before) <= (mask + 1) * LONGEST_SHORT_NS)
    return false;
  if (before) /* else this is the first passage, which shows no rate */
    open_if_trial_is_due(thread, slot->record, here->last_passage);
  return true;
}

void pi_gate_saw(const struct pi_callpath *callpath, uint64_t elapsed, uint64_t preempted_ns) {
  struct pi_site *site = pi_callpath_site(callpath);
  pi_thread_site_of(callpath)->preempted_ns += preempted_ns;
  if (__atomic_load_n(&site->has_untimed_calls, __ATOMIC_RELAXED) &&
      in_ns(elapsed) > preempted_ns + LONGEST_SHORT_NS)
    set_gate(site, false);
}

void pi_gates_restart(void) {
  for (struct pi_site *site = pi_sites.newest; site; site = site->older) {
    if (!site->has_untimed_calls)
      continue;
    set_gate(site, false);
    site->has_untimed_calls = false;
  }
  gates_ever_closed = 0;
}
