#include "runtime/output/run_table.h"

#include "runtime/base/identity.h"
#include "runtime/base/lock.h"
#include "runtime/base/message.h"
#include "runtime/base/open.h"
#include "runtime/base/options.h"
#include "runtime/output/history.h"

#include <stdio.h>
#include <string.h>

#if defined(__x86_64__)
#include <cpuid.h>
#endif

enum {
  CPU_NAME_SIZE = 64
};

/* Not /proc/cpuinfo: reading it can take milliseconds. */
static void write_cpu(struct pi_writer *writer) {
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
  pi_write_fact(writer, PI_FACT_CPU, "", name.text + strspn(name.text, " "));
}

static void write_events(struct pi_writer *writer, struct pi_arena *arena) {
  const struct pi_event_plan *plan = pi_measuring.plan;
  unsigned count = plan ? plan->event_count : 0;
  char *list = pi_arena_alloc(arena, (size_t)PI_MAX_EVENTS * PI_EVENT_NAME_SIZE), *end = list;
  for (unsigned event = 0; event < count; event++)
    end = stpcpy(stpcpy(end, event ? "," : ""), plan->events[event].name);
  pi_write_fact(writer, PI_FACT_EVENTS, "", list);
  for (unsigned event = 0; event < count; event++)
    pi_write_fact(writer, PI_FACT_READER, plan->events[event].name, plan->events[event].reader);
}

static void write_hundredths(struct pi_writer *writer, enum pi_fact_id fact, const char *measure,
                             int64_t hundredths) {
  char value[PI_NUMBER_SIZE + sizeof ".00"];
  unsigned long long shown = hundredths < 0 ? 0 : (unsigned long long)hundredths;
  snprintf(value, sizeof value, "%llu.%02llu", shown / 100, shown % 100);
  pi_write_fact(writer, fact, measure, value);
}

static void write_probe_cost(struct pi_writer *writer, const struct pi_clock *clock,
                             enum pi_fact_id fact, const uint64_t *cost) {
  pi_wide time = (pi_wide)(int64_t)cost[0] * 100;
  int64_t ns = (int64_t)pi_clock_ns(clock, time);
  write_hundredths(writer, fact, pi_time_measures[PI_TIME_NS], ns);
  write_hundredths(writer, fact, pi_time_measures[PI_REAL_CYCLES], (int64_t)pi_clock_ticks(time));
  const struct pi_event_plan *plan = pi_measuring.plan;
  for (unsigned event = 0; event < plan->event_count; event++)
    write_hundredths(writer, fact, plan->events[event].name,
                     plan->events[event].is_cpu_time
                         ? ns
                         : 100 * pi_event_value(plan, event, (const int64_t *)cost + 1));
}

static void write_probes(struct pi_writer *writer, const struct pi_snapshot *snapshot) {
  if (pi_measuring.width) {
    pi_write_fact(writer, PI_FACT_COMPENSATED, "", pi_options.raw ? "no" : "yes");
    write_probe_cost(writer, &snapshot->clock, PI_FACT_PROBE_INNER, pi_measuring.call_cost.inner);
    write_probe_cost(writer, &snapshot->clock, PI_FACT_PROBE_OUTER, pi_measuring.call_cost.outer);
  }
  pi_write_number_fact(writer, PI_FACT_PROBES_NS, "", snapshot->probes_ns);
  pi_write_number_fact(writer, PI_FACT_MOST_PROBES_NS, "", snapshot->most_probes_ns);
  pi_write_fact(writer, PI_FACT_PROBES_CURE, "", snapshot->probes_cure);
}

static void write_model(struct pi_writer *writer, const struct pi_snapshot *snapshot) {
  pi_write_fact(writer, PI_FACT_MODEL, "", pi_measuring.plan->model);
  if (snapshot->unseen_percent >= 0)
    pi_write_number_fact(writer, PI_FACT_UNSEEN_PERCENT, "", (uint64_t)snapshot->unseen_percent);
}

static void write_sampling(struct pi_writer *writer) {
  if (pi_options.sample_auto)
    pi_write_fact(writer, PI_FACT_SAMPLE, "", "auto");
  else
    pi_write_number_fact(writer, PI_FACT_SAMPLE, "", pi_options.sample);
  pi_write_number_fact(writer, PI_FACT_SEED, "", pi_options.seed);
}

void pi_write_run(struct pi_writer *writer, struct pi_snapshot *snapshot,
                  const struct pi_run_facts *facts) {
  const struct pi_clock *clock = &snapshot->clock;
  pi_write_fact(writer, PI_FACT_VERSION, "", PAPIINSTR_VERSION);
  pi_write_fact(writer, PI_FACT_COMMAND, "", pi_process.command);
  pi_write_fact(writer, PI_FACT_HOST, "", pi_process.host);
  pi_write_fact(writer, PI_FACT_JOB, "", pi_process.job);
  pi_write_fact(writer, PI_FACT_RANK, "", pi_options.rank ? pi_options.rank : "");
  pi_write_number_fact(writer, PI_FACT_PID, "", (uint64_t)pi_process.id);
  write_cpu(writer);
  pi_write_number_fact(writer, PI_FACT_START_NS, "", pi_process.start_wall_ns);
  pi_write_number_fact(writer, PI_FACT_ELAPSED_NS, "", facts->edition.elapsed_ns);
  if (facts->edition.label) {
    pi_write_number_fact(writer, PI_FACT_SNAPSHOT, "", pi_history_next_number());
    pi_write_fact(writer, PI_FACT_LABEL, "", facts->edition.label);
  }
  if (pi_options.interval_ns)
    pi_write_number_fact(writer, PI_FACT_INTERVAL_NS, "", pi_options.interval_ns);
  if (facts->control)
    pi_write_fact(writer, PI_FACT_CONTROL, "", facts->control);
  if (facts->paused_time)
    pi_write_number_fact(writer, PI_FACT_PAUSED_NS, "", pi_clock_ns(clock, facts->paused_time));
  if (pi_options.trace_above_ns)
    pi_write_number_fact(writer, PI_FACT_TRACE_ABOVE_NS, "", pi_options.trace_above_ns);
  pi_write_number_fact(writer, PI_FACT_TIMER_HZ, "", clock->hz);
  pi_write_number_fact(writer, PI_FACT_THREADS, "", facts->threads);
  write_events(writer, &snapshot->arena);
  (writer->has & PI_WHEN_SIMULATED ? write_model : write_probes)(writer, snapshot);
  if (writer->has & PI_WHEN_SAMPLED)
    write_sampling(writer);
  if (pi_options.filter) {
    pi_write_fact(writer, PI_FACT_FILTER, "", pi_options.filter);
    pi_write_number_fact(writer, PI_FACT_SWITCHED_OFF_CALLS, "", snapshot->switched_off_calls);
  }
  for (enum pi_clamp kind = 0; PI_IS_CHECKED && kind < PI_CLAMP_KINDS; kind++)
    pi_write_number_fact(writer, PI_FACT_CLAMPS, pi_clamp_names[kind], pi_fork_page.clamps[kind]);
  pi_write_last_facts(writer, facts->ended);
  unsigned number = 0;
  struct pi_guard guard;
  pi_lock(&guard);
  for (const struct pi_note *note = pi_notes(); note; note = note->next)
    pi_write_note(writer, ++number, note->text);
  pi_unlock(&guard);
}
