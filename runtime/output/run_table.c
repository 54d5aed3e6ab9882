/* run.csv. */
#include "runtime/output/tables.h"

#include "runtime/base/identity.h"
#include "runtime/base/message.h"
#include "runtime/base/open.h"
#include "runtime/base/options.h"

#include <stdio.h>
#include <string.h>

#if defined(__x86_64__)
#include <cpuid.h>
#endif

enum {
  FORMAT = 1,
  KEY_SIZE = 32 + PI_EVENT_NAME_SIZE,
  CPU_NAME_SIZE = 64,
};

static void text_row(struct pi_csv *csv, const char *key, const char *value) {
  pi_csv_text(csv, key);
  pi_csv_text(csv, value);
  pi_csv_end_row(csv);
}

static void number_row(struct pi_csv *csv, const char *key, uint64_t value) {
  pi_csv_text(csv, key);
  pi_csv_number(csv, value);
  pi_csv_end_row(csv);
}

/* Not /proc/cpuinfo: reading it can take milliseconds. */
static void cpu_row(struct pi_csv *csv) {
  union {
    char text[CPU_NAME_SIZE];
    unsigned words[CPU_NAME_SIZE / sizeof(unsigned)];
  } name = {0};
#if defined(__x86_64__)
  for (unsigned part = 0, *word = name.words; part < 3; part++, word += 4)
    __cpuid(0x80000002 + part, word[0], word[1], word[2], word[3]);
#else
  char *end = stpcpy(name.text, "arm64 ");
  pi_read_small_file("/sys/devices/system/cpu/cpu0/regs/identification/midr_el1", end,
                     sizeof name.text - (size_t)(end - name.text));
#endif
  for (size_t length = strlen(name.text); length && name.text[length - 1] <= ' '; length--)
    name.text[length - 1] = '\0';
  text_row(csv, "cpu", name.text + strspn(name.text, " "));
}

static void event_rows(struct pi_csv *csv, struct pi_arena *arena) {
  const struct pi_event_plan *plan = pi_measuring.plan;
  unsigned count = plan ? plan->event_count : 0;
  char *list = pi_arena_alloc(arena, (size_t)PI_MAX_EVENTS * PI_EVENT_NAME_SIZE), *end = list;
  for (unsigned event = 0; event < count; event++)
    end = stpcpy(stpcpy(end, event ? "," : ""), plan->events[event].name);
  text_row(csv, "events", list);
  for (unsigned event = 0; event < count; event++) {
    char key[KEY_SIZE];
    stpcpy(stpcpy(key, "reader:"), plan->events[event].name);
    text_row(csv, key, plan->events[event].reader);
  }
}

static void hundredths_row(struct pi_csv *csv, const char *prefix, const char *measure,
                           int64_t hundredths) {
  char key[KEY_SIZE], value[PI_NUMBER_SIZE + sizeof ".00"];
  unsigned long long shown = hundredths < 0 ? 0 : (unsigned long long)hundredths;
  stpcpy(stpcpy(key, prefix), measure);
  snprintf(value, sizeof value, "%llu.%02llu", shown / 100, shown % 100);
  text_row(csv, key, value);
}

static void cost_rows(struct pi_csv *csv, const struct pi_clock *clock, const char *prefix,
                      const uint64_t *cost) {
  pi_wide time = (pi_wide)(int64_t)cost[0] * 100;
  hundredths_row(csv, prefix, "time_ns", (int64_t)pi_clock_ns(clock, time));
  hundredths_row(csv, prefix, "real_cycles", (int64_t)pi_clock_ticks(time));
  const struct pi_event_plan *plan = pi_measuring.plan;
  for (unsigned event = 0; event < plan->event_count; event++)
    hundredths_row(csv, prefix, plan->events[event].name,
                   100 * pi_event_value(plan, event, (const int64_t *)cost + 1));
}

static void measuring_rows(struct pi_csv *csv, const struct pi_clock *clock) {
  text_row(csv, "compensated", pi_options.raw ? "no" : "yes");
  cost_rows(csv, clock, "probe_inner:", pi_measuring.call_cost.inner);
  cost_rows(csv, clock, "probe_outer:", pi_measuring.call_cost.outer);
  if (!pi_options.sample)
    return;
  if (pi_options.sample_auto)
    text_row(csv, "sample", "auto");
  else
    number_row(csv, "sample", pi_options.sample);
  number_row(csv, "seed", pi_options.seed);
}

static void extent_rows(struct pi_csv *csv, const struct pi_extent *extent) {
  char key[KEY_SIZE];
  stpcpy(stpcpy(key, "rows:"), extent->name);
  number_row(csv, key, extent->rows);
  stpcpy(stpcpy(key, "bytes:"), extent->name);
  number_row(csv, key, extent->bytes);
}

void pi_write_run(struct pi_csv *csv, struct pi_results *results) {
  const struct pi_clock *clock = &results->snapshot.clock;
  text_row(csv, "key", "value");
  number_row(csv, "format", FORMAT);
  text_row(csv, "version", PAPIINSTR_VERSION);
  text_row(csv, "command", pi_process.command);
  text_row(csv, "host", pi_process.host);
  text_row(csv, "rank", pi_options.rank ? pi_options.rank : "");
  number_row(csv, "pid", (uint64_t)pi_process.id);
  cpu_row(csv);
  number_row(csv, "start_ns", pi_process.start_wall_ns);
  number_row(csv, "elapsed_ns", pi_clock_ns(clock, pi_time() - pi_process.start_time));
  number_row(csv, "timer_hz", clock->hz);
  number_row(csv, "threads", pi_thread_count);
  event_rows(csv, &results->snapshot.arena);
  if (pi_measuring.width)
    measuring_rows(csv, clock);
  number_row(csv, "probes_ns", results->snapshot.probes_ns);
  number_row(csv, "most_probes_ns", results->snapshot.most_probes_ns);
  if (pi_options.filter) {
    text_row(csv, "filter", pi_options.filter);
    number_row(csv, "switched_off_calls", results->snapshot.switched_off_calls);
  }
  for (enum pi_clamp kind = 0; PI_IS_CHECKED && kind < PI_CLAMP_KINDS; kind++) {
    char key[KEY_SIZE];
    stpcpy(stpcpy(key, "clamps:"), pi_clamp_names[kind]);
    number_row(csv, key, pi_fork_page.clamps[kind]);
  }
  for (size_t i = 0; i < results->written_count; i++)
    extent_rows(csv, &results->written[i]);
  text_row(csv, "ended", results->ended);
  unsigned number = 0;
  for (const struct pi_note *note = pi_notes(); note; note = note->next) {
    char key[KEY_SIZE];
    snprintf(key, sizeof key, "note:%u", ++number);
    text_row(csv, key, note->text);
  }
}
