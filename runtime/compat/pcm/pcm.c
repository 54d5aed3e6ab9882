/* The functions of perf_counters.h. */
#include "include/perf_counters.h"

#include "common/events/library.h"
#include "runtime/base/lock.h"
#include "runtime/base/message.h"
#include "runtime/compat/pcm/rows.h"
#include "runtime/compat/pcm/scope.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

char *PCM_CONFIG, *PCM_OUT;

struct counts {
  const char *missing; /* why there are none; null if there are */
  int64_t terms[PI_MAX_TERMS];
};

static const char not_open[] =
    "PCM_initPerformanceMonitor was not called in this process, or failed";
static const char not_started[] = "PCM_start was not called";
static const char not_stopped[] = "PCM_stop was not called";
static const char lost[] =
    "the counters were closed, or were off the PMU (another profiler, or a hybrid CPU)";

static char *own_config, *own_out;
static pid_t opener; /* 0 while closed. A forked child would read its parent's counters. */
static struct pi_pcm_rows rows;
static struct pi_pcm_scope scope;
static struct counts at_start, last_pair = {.missing = not_open}, sums = {.missing = not_open};

static void set_path(char **variable, char **own, const char *path) {
  char *copy = path ? strdup(path) : NULL;
  if (copy || *variable == *own)
    *variable = copy;
  free(*own);
  *own = copy;
}

static enum pi_pcm_extent chosen_extent(int per_core, int per_socket) {
  const char *choice = secure_getenv("PAPIINSTR_PCM_SCOPE");
  if (choice && strcasecmp(choice, "process") == 0)
    return PI_PCM_PROCESS;
  if (choice && *choice)
    pi_say("PAPIINSTR_PCM_SCOPE=%s is ignored: it can only be process", choice);
  if (per_core)
    return PI_PCM_CORE;
  return per_socket ? PI_PCM_SOCKET : PI_PCM_SYSTEM;
}

/* The sums outlive PCM_cleanup, as the original's do, for as long as they mean the same. */
static void choose_rows(void) {
  static struct pi_event_plan previous;
  static bool chosen_before;
  previous = rows.plan;
  pi_pcm_choose_rows(&rows, PCM_CONFIG);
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
  /* A first pair takes the page faults of these functions. */
  PCM_start();
  PCM_stop();
  at_start.missing = opener ? not_started : not_open;
  last_pair.missing = opener ? not_stopped : not_open;
}

void papiinstr_pcm_init(const char *pcmcfg, const char *pcmout, int per_core, int per_socket) {
  struct pi_guard guard;
  pi_lock(&guard);
  pi_messages_start();
  if (pcmcfg)
    set_path(&PCM_CONFIG, &own_config, pcmcfg);
  if (pcmout)
    set_path(&PCM_OUT, &own_out, pcmout);
  choose_rows();
  open_counters(chosen_extent(per_core, per_socket));
  pi_unlock(&guard);
}

void(PCM_initPerformanceMonitor)(const char *pcmcfg, const char *pcmout) {
  PCM_initPerformanceMonitor(pcmcfg, pcmout);
}

static void take_snapshot(struct counts *counts) {
  int saved_errno = errno;
  if (opener == getpid())
    counts->missing = pi_pcm_scope_read(&scope, counts->terms) ? NULL : lost;
  else
    counts->missing = not_open;
  errno = saved_errno;
}

void PCM_start(void) {
  take_snapshot(&at_start);
}

void PCM_stop(void) {
  take_snapshot(&last_pair);
  last_pair.missing = last_pair.missing ? last_pair.missing : at_start.missing;
  for (unsigned i = 0; i < PI_MAX_TERMS; i++)
    last_pair.terms[i] -= at_start.terms[i];
}

void PCM_accumulate(void) {
  sums.missing = sums.missing ? sums.missing : last_pair.missing;
  for (unsigned i = 0; i < PI_MAX_TERMS; i++)
    sums.terms[i] += last_pair.terms[i];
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
  pi_pcm_print_rows(&rows, counts->terms, out);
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
