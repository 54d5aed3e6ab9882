#include "runtime/base/options.h"

#include "common/arena.h"
#include "runtime/base/message.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

struct pi_options pi_options;

/* Values are copied, because the program may change or overwrite its environment. */
static struct pi_arena arena;

static const char digits[] = "0123456789";
static const char blanks[] = " \t\r\n";

/* Null if unset or empty, and always in a set-id program. */
static char *variable(const char *name) {
  const char *value = secure_getenv(name);
  return value && *value ? pi_arena_string(&arena, value) : NULL;
}

static const char *word(const char *name) {
  char *value = variable(name);
  if (!value)
    return NULL;
  value += strspn(value, blanks);
  for (size_t end = strlen(value); end && strchr(blanks, value[end - 1]); end--)
    value[end - 1] = '\0';
  return *value ? value : NULL;
}

static bool is_one_of(const char *value, const char *const *words) {
  for (; *words; words++)
    if (strcasecmp(value, *words) == 0)
      return true;
  return false;
}

static bool flag(const char *name) {
  const char *value = word(name);
  if (!value || is_one_of(value, (const char *[]){"0", "no", "false", "off", NULL}))
    return false;
  if (is_one_of(value, (const char *[]){"1", "yes", "true", "on", NULL}))
    return true;
  pi_warn("%s=%s is ignored: it must be 1 or 0", name, value);
  return false;
}

static bool is_number(const char *value) {
  return value[strspn(value, digits)] == '\0';
}

static const char *absolute(const char *path) {
  char here[PATH_MAX];
  if (!path || path[0] == '/' || !getcwd(here, sizeof here))
    return path;
  char *joined = pi_arena_alloc(&arena, strlen(here) + strlen(path) + 2);
  if (!joined)
    return path;
  stpcpy(stpcpy(stpcpy(joined, here), here[1] ? "/" : ""), path);
  return joined;
}

static void read_reader(void) {
  const char *value = word("PAPIINSTR_READ");
  pi_options.through_papi = value && strcasecmp(value, "papi") == 0;
  if (value && !pi_options.through_papi && strcasecmp(value, "direct") != 0)
    pi_warn("PAPIINSTR_READ=%s is ignored: it must be papi or direct", value);
}

static void read_sample(void) {
  const char *value = word("PAPIINSTR_SAMPLE");
  if (!value)
    return;
  uint64_t number = is_number(value) ? strtoull(value, NULL, 10) : 0;
  bool automatic = strcasecmp(value, "auto") == 0;
  if (!automatic && (number < 1 || number > PI_LARGEST_SAMPLE)) {
    pi_warn("PAPIINSTR_SAMPLE=%s is ignored: it must be auto or a whole number from 1 to %d", value,
            PI_LARGEST_SAMPLE);
  } else if (pi_options.trace || pi_options.odp_directory) {
    pi_warn("PAPIINSTR_SAMPLE is ignored: a trace measures every call");
  } else {
    pi_options.sample_auto = automatic;
    pi_options.sample = automatic ? PI_LARGEST_SAMPLE : number;
  }
}

static void read_seed(void) {
  const char *value = word("PAPIINSTR_SEED");
  pi_options.seed = pi_ticks();
  if (value && is_number(value))
    pi_options.seed = strtoull(value, NULL, 10);
  else if (value)
    pi_warn("PAPIINSTR_SEED=%s is ignored: it must be a whole number", value);
}

/* Not strtod, which follows the program's locale. */
static void read_interval(void) {
  const char *value = word("PAPIINSTR_INTERVAL");
  if (!value)
    return;
  uint64_t unit = 1000000000;
  size_t whole_digits = strspn(value, digits);
  uint64_t ns = whole_digits ? strtoull(value, NULL, 10) * unit : 0;
  const char *rest = value + whole_digits;
  if (*rest == '.')
    for (rest++; *rest >= '0' && *rest <= '9'; rest++)
      ns += (uint64_t)(*rest - '0') * (unit /= 10);
  if (*rest || whole_digits > 9)
    pi_warn("PAPIINSTR_INTERVAL=%s is ignored: it must be seconds, such as 10 or 0.5", value);
  else
    pi_options.interval_ns = ns;
}

static const char *mpi_rank(void) {
  static const char *const names[] = {"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK",
                                      "MV2_COMM_WORLD_RANK", "SLURM_PROCID"};
  for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
    const char *value = word(names[i]);
    if (value && is_number(value))
      return value;
  }
  return NULL;
}

void pi_options_read(void) {
  pi_options.events = word("PAPIINSTR_EVENTS");
  if (!pi_options.events)
    pi_options.events = word("ODP_INSTRUM_PAPI_EVENTS");
  pi_options.odp_directory = absolute(variable("ODP_INSTRUM_STORE_DIR"));
  const char *directory = variable("PAPIINSTR_DIR");
  if (!directory)
    directory = pi_options.odp_directory ? pi_options.odp_directory : "papiinstr-out";
  pi_options.directory = absolute(directory);
  pi_options.filter = variable("PAPIINSTR_FILTER");
  pi_options.rank = mpi_rank();
  pi_options.trace = flag("PAPIINSTR_TRACE");
  pi_options.raw = flag("PAPIINSTR_RAW");
  pi_options.quiet = flag("PAPIINSTR_QUIET");
  read_reader();
  read_sample();
  read_seed();
  read_interval();
}
