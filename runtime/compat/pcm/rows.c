#include "runtime/compat/pcm/rows.h"

#include "common/events/names.h"
#include "common/events/planner.h"
#include "common/events/presets.h"
#include "runtime/base/message.h"
#include "runtime/compat/pcm/config.h"

#include <inttypes.h>
#include <string.h>

enum {
  NONE = -1,
  /* The latencies that the original assumes, in cycles. */
  L3_HIT_CYCLES = 35,
  MEMORY_CYCLES = 180,
};

/* Real files list dozens of events, so neighbours that fail for one reason share a message. */
struct chooser {
  struct pi_pcm_rows *rows;
  char failed[2 * PI_EVENT_NAME_SIZE];
  unsigned unnamed;
  char reason[PI_REASON_SIZE];
};

static void flush_failures(struct chooser *chooser) {
  if (chooser->unnamed)
    pi_warn("not counted: %s and %u more: %s", chooser->failed, chooser->unnamed, chooser->reason);
  else if (chooser->failed[0])
    pi_warn("not counted: %s: %s", chooser->failed, chooser->reason);
  chooser->failed[0] = '\0';
  chooser->unnamed = 0;
}

static void note_failure(struct chooser *chooser, const char *label, const char *reason) {
  if (strcmp(reason, chooser->reason) != 0)
    flush_failures(chooser);
  snprintf(chooser->reason, sizeof chooser->reason, "%s", reason);
  size_t used = strlen(chooser->failed);
  if (used + strlen(label) + 3 > sizeof chooser->failed)
    chooser->unnamed++;
  else
    stpcpy(stpcpy(chooser->failed + used, used ? ", " : ""), label);
}

static void add_row(struct chooser *chooser, const char *label, struct pi_pcm_row row) {
  struct pi_pcm_rows *rows = chooser->rows;
  snprintf(row.label, sizeof row.label, "%s", label);
  for (unsigned i = 0; i < rows->count; i++)
    if (strcmp(rows->rows[i].label, label) == 0 && rows->rows[i].event == row.event)
      return;
  if (rows->count < PI_PCM_MAX_ROWS)
    rows->rows[rows->count++] = row;
  else
    note_failure(chooser, label, "a report has at most 64 lines");
}

/* Returns the event's index, or NONE unless it counts as itself. */
static int add_count(struct chooser *chooser, const char *label, const char *name) {
  struct pi_event_plan *plan = &chooser->rows->plan;
  struct pi_outcome outcome = pi_plan_add(plan, name);
  if (outcome.verdict == PI_EVENT_SURPLUS || outcome.verdict == PI_EVENT_UNUSABLE) {
    note_failure(chooser, label ? label : name,
                 outcome.verdict == PI_EVENT_SURPLUS
                     ? "no counter is left beside the events before; count them in another run"
                     : outcome.reason);
    return NONE;
  }
  pi_report_outcome(plan, name, &outcome, pi_warn_line);
  int event = (int)outcome.event;
  add_row(chooser, label && !outcome.replaced ? label : plan->events[event].name,
          (struct pi_pcm_row){.event = event, .less = NONE, .over = NONE, .more = NONE});
  return outcome.replaced ? NONE : event;
}

static void add_ratio(struct chooser *chooser, const char *label, struct pi_pcm_row row) {
  if (row.event != NONE && row.over != NONE)
    add_row(chooser, label, row);
}

static void add_hit_ratio(struct chooser *chooser, const char *label, int accesses, int misses) {
  if (misses != NONE)
    add_ratio(chooser, label, (struct pi_pcm_row){"", accesses, misses, accesses, NONE, 1});
}

static int add_hidden(struct chooser *chooser, const char *name) {
  struct pi_event_plan *plan = &chooser->rows->plan;
  return pi_plan_add_first(plan, name) ? (int)plan->event_count - 1 : NONE;
}

/* On Intel, PAPI's misses include prefetches and its accesses do not. Retired loads match. */
static void add_defaults(struct chooser *chooser, int cycles) {
  chooser->rows->are_defaults = true;
  bool by_loads = pi_has_preset(PI_LOADS_HIT_L2);
  bool l3_by_loads = pi_has_preset(PI_LOADS_MISSED_L3);
  int l2_misses = add_count(chooser, "L2Misses", by_loads ? PI_LOADS_MISSED_L2 : "PAPI_L2_TCM");
  int l3_misses = add_count(chooser, "L3Misses", l3_by_loads ? PI_LOADS_MISSED_L3 : "PAPI_L3_TCM");
  if (l2_misses != NONE && by_loads) {
    int hits = add_hidden(chooser, PI_LOADS_HIT_L2);
    add_ratio(chooser, "L2HitRatio", (struct pi_pcm_row){"", hits, NONE, hits, l2_misses, 1});
  } else if (l2_misses != NONE && !pi_cpu()->is_intel) {
    add_hit_ratio(chooser, "L2HitRatio", add_hidden(chooser, "PAPI_L2_TCA"), l2_misses);
  }
  if (by_loads != l3_by_loads)
    return;
  add_hit_ratio(chooser, "L3HitRatio", l2_misses, l3_misses);
  if (l3_misses != NONE)
    add_ratio(chooser, "CyclesLostDueL2CacheMisses",
              (struct pi_pcm_row){"", l2_misses, l3_misses, cycles, NONE, L3_HIT_CYCLES});
  add_ratio(chooser, "CyclesLostDueL3CacheMisses",
            (struct pi_pcm_row){"", l3_misses, NONE, cycles, NONE, MEMORY_CYCLES});
}

static void add_entry(const char *label, const char *event, void *chooser) {
  add_count(chooser, label, event);
}

static bool add_listed(struct chooser *chooser, const char *list) {
  bool any = false;
  for (char name[PI_EVENT_NAME_SIZE]; list && pi_next_event_name(&list, name); any = true)
    if (strcasecmp(name, "none") != 0)
      add_count(chooser, NULL, name);
  return any;
}

void pi_pcm_choose_rows(struct pi_pcm_rows *rows, const char *config, const char *events) {
  struct chooser chooser = {.rows = rows};
  memset(rows, 0, sizeof *rows);
  rows->plan.mode = PI_PLAN_PERF_ONLY;
  int instructions = add_count(&chooser, "Instructions-retired", "perf::INSTRUCTIONS");
  int cycles = add_count(&chooser, "Active-cycles", "perf::CYCLES");
  add_ratio(&chooser, "IPC", (struct pi_pcm_row){"", instructions, NONE, cycles, NONE, 1});
  if (!(config && pi_pcm_read_config(config, add_entry, &chooser)) && !add_listed(&chooser, events))
    add_defaults(&chooser, cycles);
  if (rows->are_defaults && !rows->plan.event_count)
    add_count(&chooser, NULL, "perf::PAGE-FAULTS");
  flush_failures(&chooser);
}

/* In integers, so that neither the locale nor the floating-point state comes into it. */
static void print_ratio(FILE *out, int64_t above, int factor, int64_t below) {
  if (below <= 0) {
    fputs("nan\n", out);
    return;
  }
  const uint64_t million = 1000000;
  __uint128_t scaled = (__uint128_t)(above > 0 ? above : 0) * (unsigned)factor * million;
  scaled = (scaled + (uint64_t)below / 2) / (uint64_t)below;
  fprintf(out, "%" PRIu64 ".%06" PRIu64 "\n", (uint64_t)(scaled / million),
          (uint64_t)(scaled % million));
}

static int64_t value_of(const struct pi_pcm_rows *rows, int event, const int64_t *terms) {
  return event == NONE ? 0 : pi_event_value(&rows->plan, (unsigned)event, terms);
}

void pi_pcm_print_rows(const struct pi_pcm_rows *rows, const int64_t *terms, FILE *out) {
  for (const struct pi_pcm_row *row = rows->rows; row < rows->rows + rows->count; row++) {
    int64_t value = value_of(rows, row->event, terms) - value_of(rows, row->less, terms);
    fprintf(out, "%s ", row->label);
    if (row->over == NONE)
      fprintf(out, "%" PRId64 "\n", value);
    else
      print_ratio(out, value, row->factor,
                  value_of(rows, row->over, terms) + value_of(rows, row->more, terms));
  }
}
