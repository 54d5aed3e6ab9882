/* The functions of perf_counters.h. */
#include "include/perf_counters.h"

#include "common/events/access.h"
#include "common/events/library.h"
#include "common/options.h"
#include "runtime/base/lock.h"
#include "runtime/base/message.h"
#include "runtime/compat/pcm/rows.h"
#include "runtime/compat/pcm/scope.h"
#include "runtime/sources/events.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

char *PCM_CONFIG, *PCM_OUT;

struct counts {
  const char *missing; /* why there are none; null if there are */
  struct pi_pcm_counts totals;
};

static const char not_open[] =
    "PCM_initPerformanceMonitor was not called in this process, or failed";
static const char not_started[] = "PCM_start was not called";
static const char not_stopped[] = "PCM_stop was not called";
static const char lost[] = PI_WHY_OFF_THE_PMU ", or the counters were closed";

static char *own_config, *own_out;
static pid_t opener; /* 0 while closed. A forked child would read its parent's counters. */
static struct pi_pcm_rows rows;
static struct pi_pcm_scope scope;
static bool has_bytes;
static struct counts at_start, last_pair = {.missing = not_open}, sums = {.missing = not_open};

static void set_path(char **variable, char **own, const char *path) {
  char *copy = path ? strdup(path) : NULL;
  if (copy || *variable == *own)
    *variable = copy;
  free(*own);
  *own = copy;
}

static enum pi_pcm_extent chosen_extent(const struct pi_options *options, int per_core,
                                        int per_socket) {
  if (options->pcm_scope)
    return PI_PCM_PROCESS;
  if (per_core)
    return PI_PCM_CORE;
  return per_socket ? PI_PCM_SOCKET : PI_PCM_SYSTEM;
}

/* The sums outlive PCM_cleanup, as the original's do, for as long as they mean the same. */
static void choose_rows(const char *events) {
  static struct pi_event_plan previous;
  static bool chosen_before;
  previous = rows.plan;
  pi_pcm_choose_rows(&rows, PCM_CONFIG, events);
  pi_library_release();
  bool same = chosen_before && previous.term_count == rows.plan.term_count;
  chosen_before = true;
  for (unsigned i = 0; same && i < previous.term_count; i++)
    same = pi_same_term(&previous.terms[i], &rows.plan.terms[i]);
  if (!same)
    sums = (struct counts){0};
}

static void open_counters(enum pi_pcm_extent extent) {
  pi_pcm_scope_close(&scope);
  int error = pi_pcm_scope_open(&scope, &rows.plan, extent);
  opener = error ? 0 : getpid();
  if (error) {
    char reason[PI_REASON_SIZE];
    pi_explain_perf_error(error, &rows.plan.terms[0], reason);
    pi_say("PCM cannot count this process's threads: %s", reason);
    sums.missing = not_open;
  }
  const char *no_bytes =
      opener && rows.are_defaults && extent != PI_PCM_CORE ? pi_pcm_scope_add_memory(&scope) : NULL;
  has_bytes = scope.memory.count;
  if (no_bytes)
    pi_warn("not counted: BytesFromMC, BytesWrittenToMC: %s", no_bytes);
  /* A first pair takes the page faults of these functions. */
  PCM_start();
  PCM_stop();
  at_start.missing = opener ? not_started : not_open;
  last_pair.missing = opener ? not_stopped : not_open;
}

/* The configuration may name events for which PAPI has to be loaded, so rows are chosen without the
 * lock. The variables are read anew, as a program may set them for each of its phases. */
void papiinstr_pcm_init(const char *pcmcfg, const char *pcmout, int per_core, int per_socket) {
  struct pi_guard guard;
  pi_lock(&guard);
  pi_messages_start();
  pi_cpu();
  pi_keep_libraries_from_filter();
  pi_unlock(&guard);
  pi_guard_begin(&guard);
  struct pi_arena arena = {0};
  struct pi_options options = {0};
  pi_options_parse(&options, &arena, pi_warn_line);
  if (pcmcfg)
    set_path(&PCM_CONFIG, &own_config, pcmcfg);
  if (pcmout)
    set_path(&PCM_OUT, &own_out, pcmout);
  choose_rows(options.events);
  pi_guard_end(&guard);
  pi_lock(&guard);
  open_counters(chosen_extent(&options, per_core, per_socket));
  pi_arena_release(&arena);
  pi_unlock(&guard);
}

void(PCM_initPerformanceMonitor)(const char *pcmcfg, const char *pcmout) {
  PCM_initPerformanceMonitor(pcmcfg, pcmout);
}

static void take_snapshot(struct counts *counts) {
  int saved_errno = errno;
  if (opener == getpid())
    counts->missing = pi_pcm_scope_read(&scope, &counts->totals) ? NULL : lost;
  else
    counts->missing = not_open;
  errno = saved_errno;
}

static void add_counts(struct counts *to, const struct counts *other, int sign) {
  to->missing = to->missing ? to->missing : other->missing;
  for (unsigned i = 0; i < PI_MAX_TERMS; i++)
    to->totals.terms[i] += sign * other->totals.terms[i];
  for (unsigned i = 0; i < PI_PCM_DIRECTIONS; i++)
    to->totals.bytes[i] += sign * other->totals.bytes[i];
}

void PCM_start(void) {
  take_snapshot(&at_start);
}

void PCM_stop(void) {
  take_snapshot(&last_pair);
  add_counts(&last_pair, &at_start, -1);
}

void PCM_accumulate(void) {
  add_counts(&sums, &last_pair, 1);
}

/* What cannot go to PCM_OUT goes to standard error rather than nowhere. */
static FILE *open_output(void) {
  pi_messages_start();
  FILE *out = PCM_OUT ? fopen(PCM_OUT, "ae") : stdout;
  if (!out)
    pi_say("cannot append to %s: %s", PCM_OUT, pi_error_text(errno));
  return out ? out : stderr;
}

static void close_output(FILE *out) {
  if ((out == stdout || out == stderr ? fflush(out) : fclose(out)) != 0)
    pi_say("cannot write to %s: %s", PCM_OUT ? PCM_OUT : "standard output", pi_error_text(errno));
}

static void print_counts(const struct counts *counts) {
  static const char *const extents[] = {[PI_PCM_CORE] = "core0",
                                        [PI_PCM_SOCKET] = "socket0",
                                        [PI_PCM_SYSTEM] = "system",
                                        [PI_PCM_PROCESS] = "process"};
  pi_messages_start();
  if (counts->missing) {
    pi_say("PCM has no counts to print: %s", counts->missing);
    return;
  }
  FILE *out = open_output();
  pi_pcm_print_rows(&rows, counts->totals.terms, out);
  if (has_bytes)
    fprintf(out, "BytesFromMC %" PRId64 "\nBytesWrittenToMC %" PRId64 "\n",
            counts->totals.bytes[PI_PCM_READ], counts->totals.bytes[PI_PCM_WRITTEN]);
  fprintf(out, "Scope %s\n", extents[scope.extent]);
  close_output(out);
}

void PCM_printResults(void) {
  print_counts(&last_pair);
}

void PCM_printAccumulators(void) {
  print_counts(&sums);
}

void PCM_log(char *msg) {
  FILE *out = open_output();
  fprintf(out, "%s\n", msg ? msg : "");
  close_output(out);
}

void PCM_cleanup(void) {
  pi_pcm_scope_close(&scope);
  opener = 0;
  set_path(&PCM_CONFIG, &own_config, NULL);
  set_path(&PCM_OUT, &own_out, NULL);
}
