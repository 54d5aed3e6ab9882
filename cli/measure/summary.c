#include "cli/measure/summary.h"

#include "cli/measure/description.h"
#include "cli/base/text.h"

#include <inttypes.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

void print_field(FILE *out, const char *label, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *value = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  g_autofree char *printable = text_printable(value);
  fprintf(out, "%s:%*s %s\n", label, MAX(0, 24 - (int)strlen(label)), "", printable);
}

static void print_count(FILE *out, const char *indent, const char *label, int64_t count) {
  g_autofree char *indented = g_strconcat(indent, label, NULL);
  if (count != MISSING)
    print_field(out, indented, "%" PRId64, count);
}

/* PAPI knows it too, but takes longer to load than a short program takes to run. */
static void print_processor(FILE *out) {
  struct utsname system;
  uname(&system);
  const char *name = system.machine;
  char line[256];
  FILE *facts = fopen("/proc/cpuinfo", "re");
  while (facts && name == system.machine && fgets(line, sizeof line, facts))
    if (g_str_has_prefix(line, "model name") && strchr(line, ':'))
      name = g_strstrip(strchr(line, ':') + 1);
  print_field(out, "Processor", "%s", name);
  if (facts)
    fclose(facts);
}

static double ticks_per_ns(const struct launch *launch) {
  return (double)launch->real_ticks / (double)launch->real_ns;
}

struct times {
  int64_t real_ns, real_ticks, proc_ns;
};

static void print_times(FILE *out, const char *indent, struct times times, double tick_rate) {
  print_count(out, indent, "Real usecs", times.real_ns == MISSING ? MISSING : times.real_ns / 1000);
  print_count(out, indent, "Real cycles", times.real_ticks);
  if (times.proc_ns == MISSING)
    return;
  print_count(out, indent, "Proc usecs", times.proc_ns / 1000);
  print_count(out, indent, "Proc cycles", (int64_t)((double)times.proc_ns * tick_rate));
}

static void print_program(FILE *out, const struct run_summary *summary) {
  const struct launch *first = &summary->first;
  print_field(out, "Executable", "%s", summary->executable);
  print_processor(out);
  print_field(out, "Clockrate", "%.1f", 1000 * ticks_per_ns(first));
  print_count(out, "", "Parent Process ID", getpid());
  print_count(out, "", "Process ID", first->pid);
  print_field(out, "Hostname", "%s", g_get_host_name());
  print_field(out, "Options", "%s", summary->options);
  print_field(out, "Domain", "User");
  print_times(out, "", (struct times){first->real_ns, first->real_ticks, first->proc_us * 1000},
              ticks_per_ns(first));
  for (unsigned i = 0; i < summary->events->len; i++) {
    const struct event_total *event = &g_array_index(summary->events, struct event_total, i);
    print_count(out, "", event->name, event->value);
  }
}

static const struct function *find_caliper(const struct result *result) {
  for (unsigned i = 0; result && i < result->functions->len; i++) {
    const struct function *function = result->functions->pdata[i];
    if (g_str_equal(function->symbol, "Caliper 1"))
      return function;
  }
  return NULL;
}

static int64_t measured(const struct result *result, const struct function *function,
                        const char *measure) {
  return cost_value(&function->cost, result_measure(result, measure), INCLUSIVE);
}

static void print_caliper(FILE *out, const struct run_summary *summary) {
  const struct result *inside = summary->inside;
  const struct function *caliper = find_caliper(inside);
  if (!caliper)
    return;
  fputs("\nCaliper 1:\n", out);
  print_count(out, "  ", "Executions", caliper->cost.count);
  int64_t real_ns = measured(inside, caliper, "time_ns");
  int64_t off_cpu_ns = measured(inside, caliper, "off_cpu_ns");
  struct times times = {real_ns, measured(inside, caliper, "real_cycles"),
                        off_cpu_ns == MISSING ? MISSING : real_ns - off_cpu_ns};
  print_times(out, "  ", times, ticks_per_ns(&summary->first));
  for (unsigned i = 0; i < summary->events->len; i++) {
    const char *name = g_array_index(summary->events, struct event_total, i).name;
    print_count(out, "  ", name, measured(inside, caliper, name));
  }
}

static void print_descriptions(FILE *out, const GArray *events) {
  fputs("\nEvent descriptions:\n", out);
  for (unsigned i = 0; i < events->len; i++) {
    const struct event_total *event = &g_array_index(events, struct event_total, i);
    if (event->value == MISSING)
      continue;
    PAPI_event_info_t info;
    describe_event(event->name, &info);
    print_field(out, "Event", "%s", event->name);
    print_field(out, "  Derived", "%s", event->derived ? "Yes" : "No");
    print_field(out, "  Short Description", "%s", info.short_descr);
    print_field(out, "  Long Description", "%s", info.long_descr);
  }
}

static void print_date(FILE *out, const char *label, time_t when) {
  char text[32];
  print_field(out, label, "%.24s", ctime_r(&when, text));
}

void print_run_summary(FILE *out, const struct run_summary *summary) {
  print_program(out, summary);
  print_caliper(out, summary);
  print_descriptions(out, summary->events);
  fputc('\n', out);
  print_date(out, "Start", summary->first.start);
  print_date(out, "Finish", summary->finish);
}
