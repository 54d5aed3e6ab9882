/* papiinstr run: counts a whole program, in as many passes as its events need. */
#include "cli/measure/run.h"

#include "cli/base/directory.h"
#include "cli/measure/harvest.h"
#include "cli/measure/passes.h"
#include "cli/measure/summary.h"
#include "cli/base/message.h"
#include "cli/base/variables.h"
#include "cli/result/load.h"
#include "common/events/names.h"

#include <argp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
  OPTION_REPLAY = 256
};

struct job {
  char **command;
  bool replay, events_given, is_set_id;
  GPtrArray *waiting;     /* names that no pass has counted yet */
  GPtrArray *inside_only; /* names that only the runtime can count */
  off_t input_position;
  char *first_staging; /* null until a pass has been kept */
  struct run_summary summary;
};

static error_t parse_option(int key, char *argument, struct argp_state *state) {
  struct job *job = state->input;
  switch (key) {
  case 'e':
    job->events_given = true;
    names_add_list(job->waiting, argument);
    return 0;
  case OPTION_REPLAY:
    job->replay = true;
    return 0;
  case ARGP_KEY_ARG:
    job->command = state->argv + state->next - 1;
    state->next = state->argc;
    return 0;
  case ARGP_KEY_NO_ARGS:
    argp_error(state, "no program given");
    return 0;
  default:
    return ARGP_ERR_UNKNOWN;
  }
}

static void parse_arguments(struct job *job, int argc, char **argv) {
  static const struct argp_option options[] = {
      {"event", 'e', "EVENT", 0,
       "count EVENT; repeatable, or a comma-separated list (default: PAPIINSTR_EVENTS, else "
       "PAPI_TOT_CYC)",
       0},
      {"replay", OPTION_REPLAY, NULL, 0,
       "run the program as often as it takes to count every event, and join the results", 0},
      {0}};
  static const struct argp parser = {
      .options = options,
      .parser = parse_option,
      .args_doc = "PROGRAM [ARG]...",
      .doc = "Count a whole program, with its threads and children, and report on standard error.\v"
             "The exit status is the program's, or 127 if it was not found."};
  argp_parse(&parser, argc, argv, ARGP_IN_ORDER, NULL, job);
}

static void choose_default_event(struct job *job) {
  g_autofree struct pi_event_plan *plan = g_new0(struct pi_event_plan, 1);
  plan->mode = PI_PLAN_PERF_ONLY;
  struct pi_outcome outcome = pi_plan_add(plan, "PAPI_TOT_CYC");
  bool counts = outcome.verdict == PI_EVENT_ADDED;
  if (!counts)
    say("counting perf::PAGE-FAULTS instead of PAPI_TOT_CYC: %s", outcome.reason);
  names_add_list(job->waiting, counts ? "PAPI_TOT_CYC" : "perf::PAGE-FAULTS");
}

static void choose_events(struct job *job) {
  if (!job->events_given && variables()->events)
    names_add_list(job->waiting, variables()->events);
  else if (!job->events_given)
    choose_default_event(job);
  for (unsigned i = 0; i < job->waiting->len;) {
    if (pi_is_component_name(job->waiting->pdata[i])) {
      say("%s is counted only in functions and calipers, not for the whole program",
          (char *)job->waiting->pdata[i]);
      g_ptr_array_add(job->inside_only, g_ptr_array_steal_index(job->waiting, i));
    } else {
      i++;
    }
  }
}

/* The kernel takes the counters away from such a program as it starts, and they read 0. */
static bool is_set_id(const char *path) {
  struct stat file;
  struct statvfs mount;
  if (stat(path, &file) != 0 || statvfs(path, &mount) != 0 || mount.f_flag & ST_NOSUID)
    return false;
  return (file.st_mode & S_ISUID && file.st_uid != getuid()) ||
         (file.st_mode & S_ISGID && file.st_gid != getgid());
}

static char **environment_with(const char *events, const char *staging) {
  char **environment = g_environ_setenv(g_get_environ(), "PAPIINSTR_EVENTS", events, TRUE);
  environment = g_environ_setenv(environment, "PAPIINSTR_DIR", staging, TRUE);
  return g_environ_setenv(environment, "PAPIINSTR_QUIET", "1", TRUE);
}

static char **pass_environment(const struct job *job, const struct pi_event_plan *plan,
                               const char *staging) {
  g_autofree char *counted = plan_names(plan);
  g_autoptr(GString) list = g_string_new(counted);
  for (unsigned i = 0; !job->first_staging && i < job->inside_only->len; i++)
    g_string_append_printf(list, ",\"%s\"", (char *)job->inside_only->pdata[i]);
  return environment_with(list->len ? list->str : "none", staging);
}

static void add_total(struct job *job, const char *name, bool derived, int64_t value) {
  struct event_total total = {.derived = derived, .value = value};
  g_strlcpy(total.name, name, sizeof total.name);
  g_array_append_val(job->summary.events, total);
}

static void keep_pass(struct job *job, const struct pi_event_plan *plan,
                      const struct launch *launch, const char *staging) {
  for (unsigned i = 0; i < plan->event_count; i++) {
    const struct pi_event *event = &plan->events[i];
    bool is_lost = event->terms & ~launch->counted;
    if (is_lost)
      say("%s is not counted for the whole program: %s", event->name, launch->failure);
    add_total(job, event->name, event->formula.length > 1,
              is_lost ? MISSING : MAX(0, pi_event_value(plan, i, launch->terms)));
  }
  job->summary.finish = launch->finish;
  if (!job->first_staging) {
    job->first_staging = g_strdup(staging);
    job->summary.first = *launch;
    return;
  }
  if (launch->wait_status != job->summary.first.wait_status)
    say("the replay did not end as the first run did; its counts may not be comparable");
  harvest_join(job->first_staging, staging);
}

static void rewind_input(const struct job *job) {
  static bool warned;
  struct stat input;
  if (lseek(STDIN_FILENO, job->input_position, SEEK_SET) < 0 && !warned &&
      fstat(STDIN_FILENO, &input) == 0 && S_ISFIFO(input.st_mode))
    say("standard input is a pipe, so a replay cannot read it again; if the program reads it, "
        "redirect it from a file");
  warned = true;
}

/* The runtime counts the same events inside the program, and its probes get the counters first. If
 * too few were left, the totals take a run of their own, in which the probes count nothing. */
static void recount_totals(const struct job *job, const struct pi_event_plan *plan,
                           struct launch *launch) {
  launch->failure = "the probes inside it took the counters; add --replay";
  if (!job->replay || WIFSIGNALED(launch->wait_status))
    return;
  say("the probes took the counters; running the program again for its totals");
  rewind_input(job);
  g_autofree char *staging = harvest_staging();
  g_auto(GStrv) environment = environment_with("none", staging);
  struct launch again = launch_program(job->command, environment, plan);
  directory_remove(staging);
  memcpy(launch->terms, again.terms, sizeof again.terms);
  launch->counted = again.counted;
  launch->failure = again.failure;
  if (WIFSIGNALED(again.wait_status)) {
    launch->wait_status = again.wait_status;
    launch->counted = 0;
    launch->failure = "the program was killed";
  }
}

/* Returns how the program ended. */
static int run_pass(struct job *job) {
  g_autofree struct pi_event_plan *plan = g_new0(struct pi_event_plan, 1);
  plan->mode = PI_PLAN_PERF_ONLY;
  plan_pass(plan, job->waiting);
  if (!plan->event_count && job->first_staging)
    return job->summary.first.wait_status;
  for (unsigned i = 0; !job->replay && i < job->waiting->len; i++)
    say("%s is not counted: it does not fit beside the other events; add --replay",
        (char *)job->waiting->pdata[i]);
  g_autofree char *staging = harvest_staging();
  g_auto(GStrv) environment = pass_environment(job, plan, staging);
  struct launch launch = launch_program(job->command, environment, plan);
  if (job->is_set_id) {
    launch.counted = 0;
    launch.failure = "the kernel does not count a set-id program; run it as its owner and group";
  } else if (launch.off_the_pmu && harvest_has_results(staging)) {
    recount_totals(job, plan, &launch);
  }
  keep_pass(job, plan, &launch, staging);
  return launch.wait_status;
}

static int run_passes(struct job *job) {
  job->input_position = lseek(STDIN_FILENO, 0, SEEK_CUR);
  int status = run_pass(job);
  while (job->replay && job->waiting->len && !WIFSIGNALED(status)) {
    rewind_input(job);
    status = run_pass(job);
  }
  if (job->replay && job->waiting->len)
    say("%u events are not counted: the program was killed", job->waiting->len);
  return WIFSIGNALED(status) ? status : job->summary.first.wait_status;
}

static void report(struct job *job) {
  for (unsigned i = 0; i < job->inside_only->len; i++)
    add_total(job, job->inside_only->pdata[i], false, MISSING);
  g_autoptr(GPtrArray) directories = harvest_publish(job->first_staging);
  struct result *inside = directories->len ? result_load(directories, 0) : NULL;
  job->summary.inside = inside;

  /* One write, so that the reports of MPI ranks do not mingle. */
  g_autofree char *text = NULL;
  size_t size;
  FILE *buffer = open_memstream(&text, &size);
  print_run_summary(buffer, &job->summary);
  fclose(buffer);
  fputs(text, stderr);

  for (unsigned i = 0; i < directories->len && !variables()->quiet; i++)
    say("results are in %s", (char *)directories->pdata[i]);
  if (inside)
    result_free(inside);
}

int command_run(int argc, char **argv) {
  g_autoptr(GPtrArray) waiting = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GPtrArray) inside_only = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GArray) totals = g_array_new(FALSE, FALSE, sizeof(struct event_total));
  struct job job = {.waiting = waiting, .inside_only = inside_only};
  parse_arguments(&job, argc, argv);

  g_autoptr(GString) options = g_string_new(NULL);
  for (char **word = argv + 1; word < job.command; word++)
    g_string_append_printf(options, "%s%s", options->len ? " " : "", *word);
  g_autofree char *path = g_find_program_in_path(job.command[0]);
  job.is_set_id = path && is_set_id(path);
  job.summary = (struct run_summary){
      .executable = path ? path : job.command[0], .options = options->str, .events = totals};

  choose_events(&job);
  int status = run_passes(&job);
  report(&job);
  g_free(job.first_staging);
  return end_like(status);
}
