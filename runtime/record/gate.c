#include "runtime/record/gate.h"

#include "runtime/record/reading.h"

enum {
  /* Probes may take this long on each thread, and this part of its time on the CPU besides. */
  ALLOWANCE_NS = 1000000,
  SHARE_OF_RUN = 64,
  /* A site is left alone until its own probes have taken this part of the time so far. */
  SITE_SHARE_OF_RUN = 16384,
  FEWEST_CALLS = 64,
  /* Calls are short if their probes add more than this part to them. A probe that reads costly
   * counters makes more calls short, but never those near PI_ALWAYS_TIMED_NS. */
  SHARE_OF_CALL = 32,
  LONGEST_SHORT_NS = PI_ALWAYS_TIMED_NS * 4 / 5,
  /* A closed gate skips a number of calls and then passes one, so that number bounds the long calls
   * that can go unseen. A passage takes 25 ns, but 80 ns where hundreds of gates keep each other
   * out of the caches and the branch predictor. So the limit grows with their number, though only
   * up to a part of the function's calls so far. */
  FIRST_MOST_SKIPS = 48,
  MOST_SKIPS = 4096,
  SKIPS_FOR_EACH_GATE = 16,
  SKIPS_SHARE_OF_CALLS = 16,
  SKIPS_GROWTH = 4,
  /* A spot check and the passages after it cost about this many pairs of probes. Those of slow
   * calls get this part of a thread's time, and so do those after skips were taken back. */
  PROBES_IN_CHECK = 8,
  CHECKS_SHARE_OF_RUN = 256,
  LONGEST_PASSAGE_NS = 1000, /* any longer, and it was interrupted */
  FIRST_REVIEW = 16,
  MOST_CALLS_BETWEEN_REVIEWS = 1024,
  /* A spot check sees one call, and so misses calls that are rarely long. So a gate is also opened
   * for a trial of this many calls or more, as often as keeps the trials within this part of a
   * thread's time. */
  TRIAL_CALLS = 512,
  TRIALS_SHARE_OF_RUN = 256,
  /* A long spot check is often just a cold one. It opens the gate for as many calls as would show
   * this many more like it, were they frequent enough to make the function long. */
  LONG_CALLS_AWAITED = 8,
};

static uint64_t gates_ever_closed;

static uint64_t smaller(uint64_t one, uint64_t other) {
  return one < other ? one : other;
}

static uint64_t in_ns(uint64_t time) {
  return pi_scale_to_ns(pi_bucket_scale, time);
}

static uint64_t probe_ns(void) {
  return in_ns(pi_measuring.call_cost.inner[0] + pi_measuring.call_cost.outer[0]);
}

/* Threads may race here. Whichever wins, each call is either timed or counted. */
static void set_gate(struct pi_site *site, bool closed) {
  if (closed && !__atomic_exchange_n(&site->has_untimed_calls, true, __ATOMIC_SEQ_CST))
    __atomic_fetch_add(&gates_ever_closed, 1, __ATOMIC_RELAXED);
  struct pi_slot *slot = __atomic_load_n(&site->slot, __ATOMIC_RELAXED);
  if (slot && !site->off && closed == (pi_slot_site(slot) != NULL))
    __atomic_store_n(&slot->hash, closed ? 0 : site->hash, __ATOMIC_SEQ_CST);
}

/* For `calls` calls or more, though no more than a trial's are insisted on. */
static void open_gate_for(struct pi_site *site, uint64_t calls) {
  uint16_t doubt = (uint16_t)smaller(calls, TRIAL_CALLS - FEWEST_CALLS);
  if (doubt > __atomic_load_n(&site->doubt, __ATOMIC_RELAXED))
    __atomic_store_n(&site->doubt, doubt, __ATOMIC_RELAXED);
  set_gate(site, false);
}

/* Null if the thread has no counters of its own. */
static uint64_t *counter_of(const struct pi_thread *thread, const struct pi_site *site) {
  uint64_t *all =
      thread->inline_counters ? thread->inline_counters[site->unit->counters_index] : NULL;
  return all ? all + site->description.calls_counter : NULL;
}

/* Lets the thread's next `skips` calls skip the hooks. */
static void set_skips(uint64_t *counter, uint64_t skips) {
#if defined(__x86_64__)
  /* In one step, since a signal handler may count or end the process, and a pause may read. */
  uint64_t rest = counter[-1], count = counter[0], wanted = ~skips;
  bool done = false;
  while (!done) /* NOLINT(bugprone-infinite-loop): the asm sets it */
    __asm__ volatile("lock cmpxchg16b %1"
                     : "=@ccz"(done), "+m"(*(uint64_t(*)[2])(counter - 1)), "+a"(rest), "+d"(count)
                     : "b"(rest + count - wanted), "c"(wanted));
#else
  counter[-1] = counter[0] + skips;
#endif
}

static uint64_t time_on_cpu_ns(const struct pi_thread *thread) {
  uint64_t run_ns = in_ns(pi_time() - thread->began);
  return run_ns - smaller(thread->wait_ns, run_ns);
}

static struct pi_thread_site *stop_skipping(struct pi_thread_site **list) {
  struct pi_thread_site *here = *list;
  set_skips(here->counter, 0);
  here->counter = NULL;
  *list = here->next_skipping;
  return here;
}

/* The next call at each closed gate becomes a spot check. */
static void look_again(struct pi_thread *thread) {
  for (unsigned i = false; i <= true; i++) {
    while (thread->skipping[i]) {
      struct pi_thread_site *here = stop_skipping(&thread->skipping[i]);
      here->skips = here->last_passage = 0;
      thread->looking_again_ns += PROBES_IN_CHECK * probe_ns();
    }
  }
}

static void look_again_if_affordable(struct pi_thread *thread) {
  if (thread->looking_again_ns < ALLOWANCE_NS + time_on_cpu_ns(thread) / CHECKS_SHARE_OF_RUN)
    look_again(thread);
}

void pi_gates_lose_caller(struct pi_thread *thread) {
  while (thread->skipping[true])
    stop_skipping(&thread->skipping[true]);
  if (thread->skipping[false])
    look_again_if_affordable(thread);
}

/* By `factor` times or more. */
static bool is_over_budget(const struct pi_thread *thread, uint64_t run_ns, unsigned factor) {
  /* Under PAPIINSTR_RAW the probes' cost is not added up. */
  int64_t spent_ns =
      (int64_t)(pi_options.raw ? run_ns : in_ns(thread->overhead[0]) - thread->overhead_wait_ns);
  return spent_ns > (int64_t)(factor * (ALLOWANCE_NS + run_ns / SHARE_OF_RUN));
}

/* A loop's probes cost several times a function's: they save all that the nest has in registers,
 * and keep one entry's misses from overlapping the next one's. Little is lost without them, as the
 * cost stays in the same function. So a short loop gets the allowance, and no share of the run. */
static bool is_loop(const struct pi_site *site) {
  return site->description.profile & PI_COUNTS_ROUNDS;
}

/* Calls that are each worth their probes may not all be, where they nest. */
static uint64_t short_ns(const struct pi_thread *thread, uint64_t run_ns) {
  bool is_strict = is_over_budget(thread, run_ns, 2);
  return smaller((is_strict ? 2 : 1) * SHARE_OF_CALL * probe_ns(), LONGEST_SHORT_NS);
}

/* The mean is of all calls since the gate was last closed, so a slow one is outweighed as soon as
 * the others have cost a small part of what it took. Closing a gate for the first time gives up the
 * function's figures, and only that has to be worth it. Returns the calls for which it has been
 * open, if it has counted them. */
static uint64_t close_if_short(const struct pi_thread *thread, struct pi_thread_site *here) {
  struct pi_site *site = (struct pi_site *)here->entry.owner;
  bool has_figures = !__atomic_load_n(&site->has_untimed_calls, __ATOMIC_RELAXED);
  uint64_t run_ns = time_on_cpu_ns(thread);
  if (has_figures && !is_over_budget(thread, is_loop(site) ? 0 : run_ns, 1))
    return UINT64_MAX;
  uint64_t running_ns, calls = pi_durations_total(&here->durations, &running_ns);
  running_ns -= here->preempted_ns;
  uint64_t new_calls = calls - here->calls_before;
  uint64_t limit_ns = has_figures && !is_loop(site) ? short_ns(thread, run_ns) : LONGEST_SHORT_NS;
  if (new_calls < FEWEST_CALLS + (uint64_t)__atomic_load_n(&site->doubt, __ATOMIC_RELAXED) ||
      (has_figures && new_calls * probe_ns() < run_ns / SITE_SHARE_OF_RUN) ||
      (int64_t)(running_ns - here->running_ns_before) >= (int64_t)(new_calls * limit_ns))
    return new_calls;
  here->calls_before = calls;
  here->running_ns_before = running_ns;
  __atomic_store_n(&site->doubt, 0, __ATOMIC_RELAXED);
  set_gate(site, true);
  return 0;
}

uint64_t pi_gate_review(struct pi_thread *thread, const struct pi_callpath *callpath) {
  PI_CHECK(pi_is_claimed(thread));
  const struct pi_site *site = pi_callpath_site(callpath);
  struct pi_thread_site *here = pi_thread_site_of(callpath);
  bool is_spot_check = site->slot && !pi_slot_site(site->slot);
  if (!thread->top->depth && !here->has_outermost_calls) {
    here->has_outermost_calls = true;
    look_again(thread); /* so that it goes on the other list */
  } else if (!callpath->calls && !is_spot_check) {
    look_again_if_affordable(thread); /* under a new caller, calls may be nothing like before */
  }
  /* A whole trace wants every call, and simulated runs must repeat. */
  if (!pi_is_gated(site) || pi_traces_every_call() || pi_measuring.plan->simulated)
    return UINT64_MAX - callpath->calls;
  uint64_t open_for = is_spot_check        ? 0
                      : thread->top->depth ? close_if_short(thread, here)
                                           : UINT64_MAX;
  return smaller(FIRST_REVIEW + smaller(callpath->calls, open_for) / 4, MOST_CALLS_BETWEEN_REVIEWS);
}

static bool opens_for_trial(struct pi_thread *thread, struct pi_site *site, uint64_t now) {
  if (in_ns(now - thread->last_trial) / TRIALS_SHARE_OF_RUN < 2 * probe_ns() * TRIAL_CALLS)
    return false;
  thread->last_trial = now;
  open_gate_for(site, TRIAL_CALLS);
  return true;
}

/* For a gate that has seen `calls` in `elapsed_ns`. */
static uint64_t next_skips(uint64_t calls, uint64_t elapsed_ns, bool were_slow) {
  uint64_t gates = __atomic_load_n(&gates_ever_closed, __ATOMIC_RELAXED);
  uint64_t most = smaller(FIRST_MOST_SKIPS + SKIPS_FOR_EACH_GATE * gates, MOST_SKIPS);
  uint64_t between_checks_ns = gates * PROBES_IN_CHECK * probe_ns() * CHECKS_SHARE_OF_RUN;
  if (were_slow)
    most = smaller(most, calls * between_checks_ns / elapsed_ns);
  return smaller(most, SKIPS_GROWTH * calls);
}

/* Skips last only while a timed caller takes their cost, so the outermost call is made to tell of
 * its end. */
static void start_skipping(struct pi_thread *thread, struct pi_thread_site *here,
                           uint64_t *counter) {
  set_skips(counter, here->skips);
  thread->root->deeper->token.inert |= PI_TOKEN_SPECIAL;
  if (here->counter)
    return;
  here->counter = counter;
  here->next_skipping = thread->skipping[here->has_outermost_calls];
  thread->skipping[here->has_outermost_calls] = here;
}

/* Calls that come faster than a long one takes are not long. */
bool pi_gate_wants_check(struct pi_thread *thread, struct pi_slot *slot) {
  PI_CHECK(pi_is_claimed(thread));
  uint64_t now = pi_time();
  struct pi_site *site = slot->record;
  uint64_t *counter = counter_of(thread, site);
  if (site->off) {
    if (counter)
      set_skips(counter, INT64_MAX / 2);
    return false;
  }
  if (!thread->top->depth) {
    opens_for_trial(thread, site, now);
    return true;
  }
  struct pi_thread_site *here = pi_table_find(&thread->sites, site, 0);
  if (!here)
    return true;
  uint64_t calls = here->skips + 1, elapsed_ns = in_ns(now - here->last_passage);
  bool is_first = !here->last_passage;
  bool were_slow = !is_first && elapsed_ns > calls * LONGEST_SHORT_NS;
  here->last_passage = now;
  here->skips = 0;
  if (!(were_slow && opens_for_trial(thread, site, now)) && counter) {
    here->skips = smaller(next_skips(calls, elapsed_ns, were_slow),
                          pi_gated_calls(counter) / SKIPS_SHARE_OF_CALLS);
    start_skipping(thread, here, counter);
  }
  uint64_t cost = pi_time() - now;
  if (in_ns(cost) < LONGEST_PASSAGE_NS && pi_reads_clock(PI_READER_ANY))
    thread->overhead[0] += cost;
  return is_first || were_slow;
}

void pi_gate_saw(const struct pi_callpath *callpath, uint64_t elapsed, uint64_t preempted_ns) {
  struct pi_site *site = pi_callpath_site(callpath);
  struct pi_thread_site *here = pi_thread_site_of(callpath);
  here->preempted_ns += preempted_ns;
  if (__atomic_load_n(&site->has_untimed_calls, __ATOMIC_RELAXED) &&
      in_ns(elapsed) > preempted_ns + LONGEST_SHORT_NS) {
    open_gate_for(site, LONG_CALLS_AWAITED * (in_ns(elapsed) - preempted_ns) / PI_ALWAYS_TIMED_NS);
    if (here->counter)
      set_skips(here->counter, here->skips = 0);
  }
  if (pi_self->top == pi_self->root)
    pi_gates_lose_caller(pi_self);
}

void pi_gates_restart(void) {
  for (struct pi_site *site = pi_sites.newest; site; site = site->older) {
    if (!site->has_untimed_calls)
      continue;
    set_gate(site, false);
    site->has_untimed_calls = false;
    site->doubt = 0;
  }
  gates_ever_closed = 0;
}
