#include "runtime/output/results.h"

#include "runtime/base/identity.h"
#include "runtime/base/kernel.h"
#include "runtime/base/lock.h"
#include "runtime/base/message.h"
#include "runtime/base/options.h"
#include "runtime/base/own_stack.h"
#include "runtime/output/call_tables.h"
#include "runtime/output/graph_tables.h"
#include "runtime/output/history.h"
#include "runtime/output/run_table.h"
#include "runtime/output/slowest_table.h"
#include "runtime/output/traces.h"
#include "runtime/output/value_table.h"
#include "runtime/record/claim.h"
#include "runtime/record/pause.h"
#include "runtime/snapshot/balances.h"

#include <setjmp.h>

enum {
  RESERVE_SIZE = 4 << 20,
  NEGLIGIBLE_PROBES_NS = 2000000, /* above what measure=auto allows any run */
};

/* All of these are the writer's, who holds the lock or has lent it. */
static struct results {
  struct pi_snapshot snapshot;
  struct pi_graphs graphs;
  void **functions; /* the snapshot's function rows, costliest first */
  struct pi_run_facts facts;
  struct pi_directory directory;
  struct pi_output output;
  struct pi_value_namer namer;
} results;
static jmp_buf out_of_memory;
static struct written {
  bool anything;
  bool invitation; /* the latest results say that the process takes requests */
} written;
static bool takes_requests;

/* Never touched. It is given up for the last results, which may come when memory has run out. */
static struct pi_arena reserve;

void pi_reserve_for_results(void) {
  pi_arena_alloc(&reserve, RESERVE_SIZE);
}

static void give_up(void) {
  longjmp(out_of_memory, 1);
}

static void write_rows(struct pi_writer *writer, void *context) {
  enum pi_file_id id = *(enum pi_file_id *)context;
  struct pi_snapshot *snapshot = &results.snapshot;
  if (id == PI_FILE_FUNCTIONS)
    pi_write_functions(&results.output, snapshot, results.functions);
  else if (id == PI_FILE_SITES)
    pi_write_sites(&results.output, snapshot);
  else if (id == PI_FILE_CALLPATHS)
    pi_write_callpaths(&results.output, snapshot);
  else if (id == PI_FILE_HISTOGRAMS)
    pi_write_histograms(&results.output, snapshot, results.functions);
  else if (id == PI_FILE_VALUES)
    pi_write_values(&results.output, snapshot, &results.namer);
  else if (id == PI_FILE_SLOWEST)
    pi_write_slowest(&results.output, snapshot, results.functions, &results.namer);
  else if (id == PI_FILE_RECURSIONS)
    pi_write_recursions(&results.output, snapshot);
  else if (id == PI_FILE_LINES)
    pi_write_lines(&results.output, snapshot);
  else if (id == PI_FILE_RUN)
    pi_write_run(writer, snapshot, &results.facts);
  else
    pi_write_graph_rows(&results.output, id, &results.graphs, &snapshot->arena);
}

static void warn_of_lost_events(const struct pi_snapshot *snapshot) {
  uint32_t lost = 0;
  PI_FOR_EACH(const struct pi_function_row, row, &snapshot->functions) {
    lost |= row->sums.lost_terms;
  }
  const struct pi_event_plan *plan = pi_measuring.plan;
  for (unsigned i = 0; plan && i < plan->event_count; i++)
    if (plan->events[i].terms & lost)
      pi_warn("%s has empty cells: %s", plan->events[i].name,
              pi_counters_why_lost(&plan->events[i]));
}

static void report_open_regions(const struct pi_snapshot *snapshot) {
  for (const struct pi_thread_copy *copy = snapshot->threads; copy; copy = copy->next)
    for (size_t i = 0; i < copy->open_call_count; i++)
      if (pi_open_call(copy, i)->site->description.kind == PI_SITE_REGION)
        pi_report_open_region(pi_open_call(copy, i)->site);
}

/* Threads run side by side, so it is the worst of them that is set against the run. */
static void say_where(const char *directory) {
  uint64_t run_ns = results.facts.edition.elapsed_ns;
  uint64_t probes_ns = results.snapshot.most_probes_ns;
  if (pi_is_simulated() || probes_ns < NEGLIGIBLE_PROBES_NS || probes_ns * 10 <= run_ns)
    pi_say("results are in %s", directory);
  else
    pi_say("results are in %s; the probes took %u%% of the run: %s", directory,
           (unsigned)(probes_ns < run_ns ? probes_ns * 100 / run_ns : 100),
           results.snapshot.probes_cure);
}

static void add_notes(enum pi_occasion occasion) {
  const struct pi_snapshot *snapshot = &results.snapshot;
  if (occasion != PI_STILL_RUNNING)
    warn_of_lost_events(snapshot);
  if (snapshot->unmeasured_calls)
    pi_note("some calls were counted but not measured, because they came before the runtime was "
            "ready or interrupted a probe; callpaths.csv has them under " PI_UNMEASURED);
  if (snapshot->caught_in_probe)
    pi_note("a thread was stopped inside a probe, so its last call may be missing");
  if (snapshot->inline_sums.units.count && (snapshot->others_running || occasion == PI_KILLED))
    pi_note("inline counts may lag a little, because code was running when they were read");
}

/* Only then can one snapshot be taken from another. */
static bool keeps_snapshots(void) {
  return pi_options.interval_ns || pi_options.paused || results.facts.edition.label ||
         pi_history_next_number() > 1;
}

/* A child that only execs, as under a shell, has nothing to tell. */
static bool is_worth_writing(bool has_news) {
  const char *label = results.facts.edition.label;
  return has_news || !pi_process.forked || written.anything || results.facts.control ||
         (label && *label);
}

static bool write_all(enum pi_occasion occasion) {
  bool ending = occasion != PI_STILL_RUNNING;
  uint64_t time =
      pi_snapshot_take(&results.snapshot, ending                        ? PI_LAST_SNAPSHOT
                                          : results.facts.edition.label ? PI_KEPT_SNAPSHOT
                                                                        : PI_PASSING_SNAPSHOT);
  results.facts.edition.elapsed_ns =
      pi_clock_ns(&results.snapshot.clock, time - pi_process.start_time);
  if (ending) {
    report_open_regions(&results.snapshot);
    if (!pi_process.forked)
      pi_report_pointer_calls();
    pi_traces_publish(&results.snapshot, occasion == PI_KILLED);
  } else {
    pi_traces_show_slow_calls(&results.snapshot);
  }
  struct pi_guard guard;
  pi_lock(&guard);
  results.facts.threads = pi_thread_count;
  pi_unlock(&guard);
  results.functions = pi_rank_functions(&results.snapshot);
  results.graphs = pi_collect_graphs(&results.snapshot);
  bool counted = results.snapshot.calls || results.graphs.reached;
  bool has_rows = counted || results.snapshot.functions.count;
  if (!is_worth_writing(occasion == PI_HANDING_OVER ? counted : has_rows))
    return false;
  written.anything = true;
  __atomic_store_n(&written.invitation, results.facts.control != NULL, __ATOMIC_RELAXED);
  bool is_empty = !has_rows && ending && !pi_process.forked;
  if (is_empty && pi_paused_time())
    pi_warn("no instrumented site was reached while the process was not paused");
  else if (is_empty)
    pi_warn("no instrumented site was reached%s",
            pi_options.filter ? ", or PAPIINSTR_FILTER switched all of them off" : "");
  add_notes(occasion);
  struct pi_writer *writer = &results.output.writer;
  pi_output_start(&results.output, &results.snapshot.clock);
  writer->has |= pi_graph_files(&results.graphs) | (keeps_snapshots() ? PI_WHEN_KEPT : 0);
  if (writer->has & PI_WHEN_TIMED && results.facts.threads > 1) {
    pi_find_balances(&results.snapshot);
    writer->has |= PI_WHEN_THREADS;
  }
  PI_FOR_EACH(const struct pi_function_row, row, &results.snapshot.functions) {
    const struct pi_function *function = row->entry.owner;
    if (*function->description->declaration)
      writer->has |= PI_WHEN_DECLARED;
    if (pi_has_items(function->profiles))
      writer->has |= PI_WHEN_ITEMS;
    if (function->profiles & PI_HAS_VALUE)
      writer->has |= PI_WHEN_VALUES;
  }
  if (results.snapshot.recursions.count)
    writer->has |= PI_WHEN_RECURSIVE;
  pi_lock(&guard);
  if (ending)
    results.directory = pi_open_draft();
  results.facts.edition.is_draft = results.directory.fd >= 0;
  if (!results.facts.edition.is_draft)
    results.directory = pi_open_run_directory();
  pi_unlock(&guard);
  if (PI_SANITIZED) /* ThreadSanitizer sees no openat, and takes a reused descriptor for a race */
    pi_lock_take_back();
  bool whole = results.directory.fd >= 0 &&
               pi_publish(results.directory, &results.facts.edition, writer, write_rows);
  whole &= pi_reveal_draft();
  if (whole && ending && !pi_options.quiet && pi_first_time(&pi_process.said_where))
    say_where(results.directory.path);
  return whole;
}

struct order {
  enum pi_occasion occasion;
  const char *ended, *label;
  bool is_done;
};

static void write_with_care(void *argument) {
  struct order *order = argument;
  bool ending = order->occasion != PI_STILL_RUNNING;
  results = (struct results){.snapshot = {.arena.exhausted = give_up, .scratch.exhausted = give_up},
                             .facts = {{ending, .label = order->label}, .ended = order->ended},
                             .namer.arena = &results.snapshot.arena,
                             .directory.fd = -1};
  if (__atomic_load_n(&takes_requests, __ATOMIC_RELAXED) && !ending)
    results.facts.control = pi_process.paused ? "paused" : "measuring";
  results.facts.paused_time = pi_paused_time();
  pi_write_beside_program(!ending);
  if (setjmp(out_of_memory) == 0) {
    order->is_done = write_all(order->occasion);
  } else {
    pi_publish_abandon();
    pi_reveal_draft();
    pi_warn("out of memory while writing results");
  }
  pi_close_directory(results.directory);
  pi_write_beside_program(false);
  pi_arena_release(&results.snapshot.arena);
  pi_arena_release(&results.snapshot.scratch);
  pi_snapshot_end();
}

static bool carry_out(struct order order) {
  if (!pi_process_is_ours())
    return false;
  struct pi_own_work work;
  pi_own_work_begin(&work);
  pi_lock_await_lender();
  bool ending = order.occasion != PI_STILL_RUNNING;
  if (ending)
    pi_arena_release(&reserve);
  bool has_sites = pi_sites.newest || pi_is_simulated() || order.label || written.anything;
  if (has_sites && (ending || !(pi_process.finished || pi_process.handing_over)))
    pi_on_own_stack(write_with_care, &order);
  else if (!has_sites && ending && !pi_process.forked)
    pi_warn("no site was compiled in: no function matched the filter; "
            "-fplugin-arg-papiinstr-explain shows why");
  if (order.occasion == PI_EXITING)
    __atomic_store_n(&pi_process.finished, true, __ATOMIC_RELAXED);
  pi_own_work_end(&work);
  return order.is_done;
}

void pi_write_results(enum pi_occasion occasion, const char *ended) {
  carry_out((struct order){occasion, .ended = ended});
}

bool pi_write_kept_snapshot(const char *label) {
  return carry_out((struct order){PI_STILL_RUNNING, "running", .label = label});
}

void pi_invite_requests(void) {
  __atomic_store_n(&takes_requests, true, __ATOMIC_RELAXED);
  if (!__atomic_load_n(&written.invitation, __ATOMIC_RELAXED))
    pi_write_results(PI_STILL_RUNNING, "running");
}

void pi_forget_results(void) {
  written = (struct written){0};
  takes_requests = false;
  pi_history_forget();
  pi_forget_run_directory();
}
