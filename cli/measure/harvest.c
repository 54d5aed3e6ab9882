#include "cli/measure/harvest.h"

#include "cli/base/directory.h"
#include "cli/base/message.h"
#include "cli/base/variables.h"
#include "cli/result/facts.h"
#include "cli/result/load.h"
#include "cli/result/write.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

struct process {
  char *directory;
  struct result *facts;
};

char *harvest_staging(void) {
  const char *home = variables()->directory;
  g_autofree char *here = g_path_is_absolute(home) ? g_strdup("/") : g_get_current_dir();
  g_autofree char *name = g_strdup_printf("run-%s-%d-%" G_GINT64_FORMAT, g_get_host_name(),
                                          getpid(), g_get_real_time());
  return g_build_filename(here, home, name, NULL);
}

static void clear_process(void *element) {
  struct process *process = element;
  g_free(process->directory);
  result_free(process->facts);
}

static int by_start(const void *first, const void *second) {
  const struct process *a = first, *b = second;
  return strverscmp(result_fact(a->facts, "start_ns"), result_fact(b->facts, "start_ns"));
}

/* An array of struct process. One that outlives the program may still be writing, and is left. */
static GArray *finished_processes(const char *staging) {
  GArray *processes = g_array_new(FALSE, FALSE, sizeof(struct process));
  g_array_set_clear_func(processes, clear_process);
  g_autoptr(GDir) listing = g_dir_open(staging, 0, NULL);
  for (const char *name; listing && (name = g_dir_read_name(listing));) {
    g_autofree char *facts = g_build_filename(staging, name, "run.csv", NULL);
    if (!g_file_test(facts, G_FILE_TEST_EXISTS))
      continue;
    struct process process = {.directory = g_path_get_dirname(facts)};
    process.facts = facts_read(process.directory);
    pid_t pid = (pid_t)g_ascii_strtoll(result_fact(process.facts, "pid"), NULL, 10);
    if (g_str_equal(result_fact(process.facts, "ended"), "running") && getpgid(pid) >= 0)
      clear_process(&process);
    else
      g_array_append_val(processes, process);
  }
  g_array_sort(processes, by_start);
  return processes;
}

bool harvest_has_results(const char *staging) {
  return g_file_test(staging, G_FILE_TEST_IS_DIR);
}

struct result *harvest_only_result(const char *staging) {
  g_autoptr(GArray) processes = finished_processes(staging);
  if (processes->len != 1)
    return NULL;
  return result_load_one(g_array_index(processes, struct process, 0).directory, 0);
}

static bool same_fact(const struct process *a, const struct process *b, const char *key) {
  return g_str_equal(result_fact(a->facts, key), result_fact(b->facts, key));
}

static void join_process(const struct process *process, const struct process *repeat) {
  struct result *result = result_load_one(process->directory, LOAD_ALL);
  size_t differences = result_join(result, repeat->directory);
  if (differences)
    say("%zu rows ran a different number of times in the replay; their events come from runs that "
        "differ",
        differences);
  result_write(result, process->directory);
  result_free(result);
  directory_remove(repeat->directory);
}

/* Processes with the same command and rank are paired in the order in which they started. */
void harvest_join(const char *first_staging, const char *staging) {
  g_autoptr(GArray) unpaired = finished_processes(first_staging);
  g_autoptr(GArray) repeats = finished_processes(staging);
  for (unsigned i = 0; i < repeats->len; i++) {
    const struct process *repeat = &g_array_index(repeats, struct process, i);
    for (unsigned j = 0; j < unpaired->len; j++) {
      const struct process *process = &g_array_index(unpaired, struct process, j);
      if (same_fact(process, repeat, "command") && same_fact(process, repeat, "rank")) {
        join_process(process, repeat);
        g_array_remove_index(unpaired, j);
        break;
      }
    }
  }
  if (rmdir(staging) != 0 && errno != ENOENT)
    say("the replay started processes that the first run did not; their results are in %s",
        staging);
}

GPtrArray *harvest_publish(const char *staging) {
  GPtrArray *published = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GArray) processes = finished_processes(staging);
  g_autofree char *home = g_path_get_dirname(staging);
  for (unsigned i = 0; i < processes->len; i++) {
    const char *directory = g_array_index(processes, struct process, i).directory;
    g_autofree char *target = g_strconcat(home, strrchr(directory, '/'), NULL);
    g_ptr_array_add(published, g_strdup(rename(directory, target) == 0 ? target : directory));
  }
  if (rmdir(staging) != 0 && errno == ENOTEMPTY)
    say("some processes have not finished their results; look for them in %s", staging);
  return published;
}
