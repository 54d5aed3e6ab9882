#include "common/options.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define OPTION(name, kind, field)                                                                  \
  "PAPIINSTR_" name, PI_OPTION_##kind, offsetof(struct pi_options, field)

const char pi_default_directory[] = "papiinstr-out";

const struct pi_option pi_option_table[] = {
    {OPTION("EVENTS", TEXT, events), "LIST", NULL,
     "the events to count, comma-separated; none for time only"},
    {OPTION("DIR", PATH, directory), "FOLDER", pi_default_directory, "where results go"},
    {OPTION("FILTER", PATH, filter), "FILE", NULL,
     "a filter that switches compiled-in sites and regions off"},
    {OPTION("TRACE", FLAG, trace), "1", NULL, "also write one row for each call"},
    {OPTION("TRACE_ABOVE", DURATION, trace_above_ns), "50us", NULL,
     "trace only calls that take longer, each with the calls inside it"},
    {OPTION("PAUSED", FLAG, paused), "1", NULL, "start paused"},
    {OPTION("SAMPLE", GAP, sample), "N|auto", NULL, "measure about one call in N"},
    {OPTION("SEED", NUMBER, seed), "N", NULL, "make sampling repeatable"},
    {OPTION("INTERVAL", SECONDS, interval_ns), "SECONDS", NULL,
     "also rewrite the results this often, and keep each snapshot"},
    {OPTION("KEEP", KEEP, keep), "N", "128", "the most snapshots that a process keeps"},
    {OPTION("READ", CHOICE, read_method), "direct|syscall|papi", "direct", "how counters are read"},
    {OPTION("SIM", TEXT, model), "L1=32K/8,...", NULL,
     "the caches and the TLB that `simulate` models"},
    {OPTION("RAW", FLAG, raw), "1", NULL, "keep the probes' own cost in the figures"},
    {OPTION("QUIET", FLAG, quiet), "1", NULL, "drop the line that says where results went"},
    {OPTION("PCM_SCOPE", CHOICE, pcm_scope), "cpus|process", "cpus",
     "what the PCM_* functions count"},
    {0},
};

static const char digits[] = "0123456789";
static const char blanks[] = " \t\r\n";

const char *pi_variable(const char *name, enum pi_option_kind kind, struct pi_arena *arena) {
  const char *original = secure_getenv(name);
  char *value = original && *original ? pi_arena_string(arena, original) : NULL;
  if (!value || kind == PI_OPTION_PATH)
    return value;
  value += strspn(value, blanks);
  for (size_t end = strlen(value); end && strchr(blanks, value[end - 1]); end--)
    value[end - 1] = '\0';
  return *value ? value : NULL;
}

static bool parse_choice(const char *words, const char *value, unsigned *choice) {
  for (unsigned place = 0; *words; place++) {
    size_t length = strcspn(words, "|");
    if (strlen(value) == length && strncasecmp(words, value, length) == 0) {
      *choice = place;
      return true;
    }
    words += length + (words[length] == '|');
  }
  return false;
}

static bool parse_flag(const char *value, bool *flag) {
  unsigned place = 0;
  bool known = parse_choice("0|1|no|yes|false|true|off|on", value, &place);
  *flag = place % 2;
  return known;
}

static bool parse_number(const char *value, uint64_t least, uint64_t most, uint64_t *number) {
  uint64_t sum = 0;
  for (; *value; value++)
    if (!strchr(digits, *value) || __builtin_mul_overflow(sum, 10, &sum) ||
        __builtin_add_overflow(sum, *value - '0', &sum))
      return false;
  if (sum < least || sum > most)
    return false;
  *number = sum;
  return true;
}

static bool parse_gap(const char *value, struct pi_options *options) {
  options->sample_auto = strcasecmp(value, "auto") == 0;
  if (options->sample_auto)
    options->sample = PI_LARGEST_SAMPLE;
  return options->sample_auto || parse_number(value, 1, PI_LARGEST_SAMPLE, &options->sample);
}

/* Not strtod, which follows the program's locale. */
static bool parse_amount(const char *value, uint64_t unit, const char *unit_name,
                         uint64_t *result) {
  size_t whole_digits = strspn(value, digits);
  uint64_t ns = whole_digits ? strtoull(value, NULL, 10) * unit : 0;
  const char *rest = value + whole_digits;
  if (*rest == '.')
    for (rest++; *rest >= '0' && *rest <= '9'; rest++)
      ns += (uint64_t)(*rest - '0') * (unit /= 10);
  if (strcasecmp(rest + strspn(rest, blanks), unit_name) != 0 || whole_digits > 9 ||
      !strpbrk(value, digits))
    return false;
  *result = ns;
  return true;
}

static bool parse_duration(const char *value, uint64_t *ns) {
  static const struct {
    const char *name;
    uint64_t ns;
  } units[] = {{"ns", 1},         {"us", 1000},    {"\u00b5s", 1000},
               {"\u03bcs", 1000}, {"ms", 1000000}, {"s", 1000000000}};
  for (size_t i = 0; i < sizeof units / sizeof *units; i++)
    if (parse_amount(value, units[i].ns, units[i].name, ns))
      return *ns != 0;
  return false;
}

/* Returns null, or what the value has to be. */
static const char *parse(const struct pi_option *option, const char *value,
                         struct pi_options *options) {
  void *field = (char *)options + option->field;
  switch (option->kind) {
  case PI_OPTION_FLAG:
    return parse_flag(value, field) ? NULL : "1 or 0";
  case PI_OPTION_CHOICE:
    return parse_choice(option->form, value, field) ? NULL : option->form;
  case PI_OPTION_NUMBER:
    return parse_number(value, 0, UINT64_MAX, field) ? NULL : "a whole number";
  case PI_OPTION_KEEP:
    return parse_number(value, 2, PI_MOST_KEPT, field) ? NULL : "a whole number from 2 to 100000";
  case PI_OPTION_GAP:
    return parse_gap(value, options) ? NULL : "auto or a whole number from 1 to 1000000";
  case PI_OPTION_SECONDS:
    return parse_amount(value, 1000000000, "", field) ? NULL : "seconds, such as 10 or 0.5";
  case PI_OPTION_DURATION:
    return parse_duration(value, field) ? NULL
                                        : "a time above 0 with its unit, such as 50us or 2ms";
  default:
    *(const char **)field = value;
    return NULL;
  }
}

void pi_options_parse(struct pi_options *options, struct pi_arena *arena,
                      void (*problem)(const char *line)) {
  for (const struct pi_option *option = pi_option_table; option->name; option++) {
    bool is_text = option->kind == PI_OPTION_TEXT || option->kind == PI_OPTION_PATH;
    if (option->default_value && !(is_text && *(const char **)((char *)options + option->field)))
      parse(option, option->default_value, options);
    const char *value = pi_variable(option->name, option->kind, arena);
    const char *wanted = value ? parse(option, value, options) : NULL;
    if (wanted && problem) {
      char line[512];
      snprintf(line, sizeof line, "%s=%.300s is ignored: it must be %s", option->name, value,
               wanted);
      problem(line);
    }
  }
}
