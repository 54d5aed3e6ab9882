#include "cli/result/running.h"

#include "cli/base/message.h"
#include "cli/base/variables.h"
#include "cli/result/facts.h"
#include "cli/result/find.h"
#include "common/request.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define TRIES_AT_START 10
#define START_FIELD 19  /* of /proc/PID/stat, from the state on */
#define LATE_START_S 10 /* a process that is younger than the run by this much only has its id */

static double seconds_of(clockid_t clock) {
  struct timespec now;
  clock_gettime(clock, &now);
  return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/* /proc may hide other users' processes. A first thread that has ended is a zombie too. */
static bool exists(const struct running *process) {
  g_autofree char *path = g_strdup_printf("/proc/%" G_GINT64_FORMAT "/stat", process->pid);
  g_autofree char *text = NULL;
  if (!g_file_get_contents(path, &text, NULL, NULL) || !strrchr(text, ')'))
    return process->pid > 0 && process->pid <= G_MAXINT && kill((pid_t)process->pid, 0) != 0 &&
           errno == EPERM;
  g_auto(GStrv) fields = g_strsplit(strrchr(text, ')') + 2, " ", -1);
  if (g_strv_length(fields) <= START_FIELD ||
      (*fields[0] == 'Z' && strcmp(fields[START_FIELD - 2], "1") == 0))
    return false;
  double began_s = seconds_of(CLOCK_REALTIME) - seconds_of(CLOCK_BOOTTIME) +
                   g_ascii_strtod(fields[START_FIELD], NULL) / (double)sysconf(_SC_CLK_TCK);
  return began_s < (double)process->start_ns / 1e9 + LATE_START_S;
}

static void free_running(gpointer pointer) {
  struct running *process = pointer;
  g_free(process->directory);
  g_free(process->job);
  g_free(process->command);
  g_free(process);
}

static struct running *describe(const char *directory, const struct result *facts) {
  struct running *process = g_new(struct running, 1);
  *process = (struct running){
      g_strdup(directory),
      g_strdup(result_fact(facts, "job")),
      g_strdup(result_fact(facts, "command")),
      facts_number(facts, PI_FACT_PID),
      facts_number(facts, PI_FACT_START_NS),
      facts_number(facts, PI_FACT_INTERVAL_NS),
      value_sum(facts_number(facts, PI_FACT_START_NS), facts_number(facts, PI_FACT_ELAPSED_NS)),
      facts_number(facts, PI_FACT_SNAPSHOT) != MISSING,
      .is_paused = strcmp(result_fact(facts, pi_facts[PI_FACT_CONTROL].name), "paused") == 0};
  process->presence = strcmp(result_fact(facts, "host"), g_get_host_name()) != 0 ? PROCESS_ELSEWHERE
                      : exists(process)                                          ? PROCESS_HERE
                                        : PROCESS_SEEMS_GONE;
  return process;
}

static bool may_be_running(const char *directory) {
  return facts_may_mention(directory, "\nended,running");
}

bool running_has_ended(const struct running *process) {
  return process->presence == PROCESS_HERE ? !exists(process) : !may_be_running(process->directory);
}

static const char *folder_of(const struct search *search) {
  return search->path ? search->path : variables()->directory;
}

static void keep_one_job(struct search *search, GPtrArray *found) {
  const struct running *best = NULL;
  for (unsigned i = 0; i < found->len && !search->job; i++) {
    const struct running *each = found->pdata[i];
    bool is_gone = each->presence == PROCESS_SEEMS_GONE;
    if (!best ||
        (is_gone == (best->presence == PROCESS_SEEMS_GONE) ? each->start_ns > best->start_ns
                                                           : !is_gone))
      best = each;
  }
  if (best)
    search->job = g_strdup(best->job);
  for (unsigned i = found->len; i-- > 0;)
    if (strcmp(((struct running *)found->pdata[i])->job, search->job) != 0)
      g_ptr_array_remove_index(found, i);
}

GPtrArray *running_find(struct search *search) {
  if (!search->ended)
    search->ended = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  GPtrArray *found = g_ptr_array_new_with_free_func(free_running);
  g_autoptr(GPtrArray) directories = result_list(folder_of(search));
  for (unsigned i = 0; i < directories->len; i++) {
    const char *directory = directories->pdata[i];
    if (g_hash_table_contains(search->ended, directory))
      continue;
    if (!may_be_running(directory)) {
      g_hash_table_add(search->ended, g_strdup(directory));
      continue;
    }
    struct result *facts = facts_read(directory);
    if (*result_fact(facts, pi_facts[PI_FACT_CONTROL].name))
      g_ptr_array_add(found, describe(directory, facts));
    result_free(facts);
  }
  if (!search->path)
    keep_one_job(search, found);
  return found;
}

static bool any_is_present(const GPtrArray *found) {
  for (unsigned i = 0; i < found->len; i++)
    if (((struct running *)found->pdata[i])->presence != PROCESS_SEEMS_GONE)
      return true;
  return false;
}

GPtrArray *running_await(struct search *search) {
  GPtrArray *found = running_find(search);
  for (int tries = 0; tries < TRIES_AT_START && !any_is_present(found); tries++) {
    g_ptr_array_unref(found);
    g_clear_pointer(&search->job, g_free);
    g_usleep(PI_REQUEST_PERIOD_NS / 1000);
    found = running_find(search);
  }
  if (!found->len)
    die_of_nothing_running(search, NULL);
  return found;
}

void die_of_nothing_running(const struct search *search, const struct running *killed) {
  if (killed)
    die("nothing is running in %s: process %" G_GINT64_FORMAT " left its last snapshot there and "
        "is gone",
        folder_of(search), killed->pid);
  die("nothing is running in %s%s; a process can be watched and steered if it was started with "
      "PAPIINSTR_INTERVAL or PAPIINSTR_PAUSED",
      folder_of(search),
      g_hash_table_size(search->ended)                     ? ": the results there are final"
      : g_file_test(folder_of(search), G_FILE_TEST_EXISTS) ? ""
                                                           : ", which does not exist");
}

void search_clear(struct search *search) {
  g_clear_pointer(&search->job, g_free);
  g_clear_pointer(&search->ended, g_hash_table_unref);
}
