#include "runtime/base/options.h"

#include "runtime/base/message.h"

#include <limits.h>
#include <string.h>
#include <unistd.h>

struct pi_options pi_options;

static struct pi_arena arena;

const char *pi_other_variable(const char *name, enum pi_option_kind kind) {
  return pi_variable(name, kind, &arena);
}

const char *pi_absolute_path(const char *path) {
  char here[PATH_MAX];
  if (!path || path[0] == '/' || !getcwd(here, sizeof here))
    return path;
  char *joined = pi_arena_alloc(&arena, strlen(here) + strlen(path) + 2);
  if (!joined)
    return path;
  stpcpy(stpcpy(stpcpy(joined, here), here[1] ? "/" : ""), path);
  return joined;
}

static const char *mpi_rank(void) {
  /* A launcher may run inside the task of another, whose variable its ranks then inherit. So MPI's
   * own come first, and those of the batch systems last. */
  static const char *const names[] = {"OMPI_COMM_WORLD_RANK", "PMIX_RANK",   "PMI_RANK",
                                      "MV2_COMM_WORLD_RANK",  "PALS_RANKID", "ALPS_APP_PE",
                                      "FLUX_TASK_RANK",       "SLURM_PROCID"};
  for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
    const char *value = pi_variable(names[i], PI_OPTION_TEXT, &arena);
    if (value && !value[strspn(value, "0123456789")])
      return value;
  }
  return NULL;
}

void pi_options_read(void) {
  pi_options.seed = pi_ticks();
  pi_options_parse(&pi_options, &arena, pi_warn_line);
  if (pi_options.directory != pi_default_directory)
    pi_options.given_directory = pi_options.directory;
  pi_options.directory = pi_absolute_path(pi_options.directory);
  pi_options.rank = mpi_rank();
  if (pi_options.trace_above_ns && pi_options.needs_every_call) {
    pi_warn("PAPIINSTR_TRACE_ABOVE is ignored: another trace has every call");
    pi_options.trace_above_ns = 0;
  }
  pi_options.trace |= pi_options.trace_above_ns != 0;
  if (pi_options.sample && (pi_options.trace || pi_options.needs_every_call)) {
    pi_warn("PAPIINSTR_SAMPLE is ignored: a trace measures every call");
    pi_options.sample = pi_options.sample_auto = 0;
  }
}
