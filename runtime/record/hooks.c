#include "runtime/record/hooks.h"

#include "runtime/base/foreign_threads.h"
#include "runtime/record/calls.h"
#include "runtime/record/graph_probes.h"
#include "runtime/record/inline_counters.h"
#include "runtime/record/probe.h"
#include "runtime/record/valued_probes.h"

struct pi_hooks pi_hooks;

/* For calls that any thread may make. What instrumented code writes to it is never read. */
static struct pi_token shared_token = PI_INERT_TOKEN;

static struct pi_token *stay_out(struct pi_slot *slot, uintptr_t stack) {
  (void)slot, (void)stack;
  return &pi_inert_token;
}

static struct pi_token *stay_out_of_graph(struct pi_slot *slot, uintptr_t stack, uint64_t node) {
  (void)node;
  return stay_out(slot, stack);
}

/* Null if the call is for the usual hook. The hooks that take a token leave an inert one alone. */
static struct pi_token *screen(const struct pi_slot *slot) {
  if (pi_is_paused())
    return &shared_token;
  if (!pi_thread_is_foreign())
    return NULL;
  const struct pi_site *site = pi_slot_site(slot);
  if (site)
    pi_add_unmeasured_call(site);
  return &shared_token;
}

static struct pi_token *screened_enter(struct pi_slot *slot, uintptr_t stack) {
  struct pi_token *token = screen(slot);
  return token ? token : pi_hooks.enter(slot, stack);
}

static struct pi_token *screened_enter_valued(struct pi_slot *slot, uintptr_t stack) {
  struct pi_token *token = screen(slot);
  return token ? token : pi_hooks.enter_valued(slot, stack);
}

static struct pi_token *screened_enter_graph(struct pi_slot *slot, uintptr_t stack, uint64_t node) {
  struct pi_token *token = screen(slot);
  return token ? token : pi_hooks.enter_graph(slot, stack, node);
}

static void screened_path_miss(struct pi_slot *slot, uint64_t *row, uint64_t key) {
  if (!pi_thread_is_foreign())
    pi_hooks.path_miss(slot, row, key);
}

static uint64_t *screened_thread_counters(struct pi_unit *unit) {
  return pi_thread_is_foreign() ? NULL : pi_hooks.thread_counters(unit);
}

static uintptr_t screened_notice(uint64_t notice, uintptr_t argument) {
  return pi_thread_is_foreign() ? 0 : pi_hooks.notice(notice, argument);
}

/* Other threads call the hooks meanwhile, so each changes by one store. */
#define SET(hook) __atomic_store_n(&unit->hooks.hook, hooks.hook, __ATOMIC_RELEASE)

static void install(const struct pi_unit_record *record) {
  struct pi_unit *unit = record->loaded;
  struct pi_hooks hooks = pi_hooks;
  int64_t table_offset = pi_counters_table_offset();
  if (pi_foreign_threads_are_expected()) {
    hooks.enter = screened_enter;
    hooks.enter_valued = screened_enter_valued;
    hooks.enter_graph = screened_enter_graph;
    hooks.path_miss = screened_path_miss;
    hooks.thread_counters = screened_thread_counters;
    hooks.notice = screened_notice;
    table_offset = 0; /* so that each function asks for its counters */
  } else if (pi_process.paused) {
    hooks.enter = hooks.enter_valued = stay_out;
    hooks.enter_graph = stay_out_of_graph;
  }
  if (record->measured && pi_hooks.enter) {
    __atomic_store_n(&unit->paused, pi_process.paused, __ATOMIC_RELAXED);
    SET(leave), SET(leave_valued), SET(leave_graph), SET(start_node), SET(end_path);
    SET(enter), SET(enter_valued), SET(enter_graph);
  }
  SET(path_miss), SET(thread_counters), SET(notice), SET(unload);
  __atomic_store_n(&unit->table_offset, table_offset, __ATOMIC_RELEASE);
}

void pi_hooks_start(uintptr_t (*notice)(uint64_t notice, uintptr_t argument),
                    void (*unload)(struct pi_unit *unit)) {
  pi_hooks.notice = notice;
  pi_hooks.unload = unload;
  pi_choose_inline_hooks(&pi_hooks);
}

void pi_choose_probes(void) {
  pi_choose_call_probes(&pi_hooks);
  pi_choose_valued_probes(&pi_hooks);
  pi_choose_graph_probes(&pi_hooks);
}

void pi_hooks_connect(const struct pi_unit_record *unit) {
  unit->loaded->index = unit->counters_index;
  install(unit);
}

void pi_hooks_renew(void) {
  for (const struct pi_unit_record *unit = pi_sites.units; unit; unit = unit->next)
    if (unit->loaded)
      install(unit);
}
