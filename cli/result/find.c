#include "cli/result/find.h"

#include "cli/base/message.h"
#include "cli/base/variables.h"
#include "cli/result/facts.h"
#include "cli/result/window.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* When `directory` got its run.csv, in nanoseconds; MISSING if it has none. */
static int64_t written_at(const char *directory) {
  g_autofree char *path = g_build_filename(directory, "run.csv", NULL);
  FILE *file = sheet_open(path);
  struct stat status;
  /* One that cannot be opened still counts, so that the user is told why. */
  int failure = file ? fstat(fileno(file), &status) : stat(path, &status);
  if (file)
    fclose(file);
  if (failure)
    return MISSING;
  return MAX(status.st_mtim.tv_sec * INT64_C(1000000000) + status.st_mtim.tv_nsec, 0);
}

static bool is_result(const char *directory, bool is_quiet) {
  if (written_at(directory) != MISSING)
    return true;
  g_autofree char *functions = g_build_filename(directory, "functions.csv", NULL);
  if (!is_quiet && g_file_test(functions, G_FILE_TEST_EXISTS))
    say("%s has no run.csv, so it is unfinished and is left out", directory);
  return false;
}

static bool is_merged(const char *directory) {
  g_autofree char *processes = facts_read_one(directory, "processes");
  return *processes != '\0';
}

static void add_results_under(GPtrArray *found, const char *parent, bool is_quiet) {
  struct dirent **entries;
  int count = scandir(parent, &entries, NULL, versionsort);
  if (count < 0)
    die("no results in %s: %s", parent, strerror(errno));
  for (int i = 0; i < count; i++) {
    g_autofree char *directory = g_build_filename(parent, entries[i]->d_name, NULL);
    g_autofree char *children = g_build_filename(directory, PI_CHILDREN, NULL);
    bool is_below =
        strcmp(entries[i]->d_name, ".") != 0 && strcmp(entries[i]->d_name, "..") != 0 &&
        !g_pattern_match_simple(".*.part", entries[i]->d_name); /* still being written */
    struct stat status;
    if (is_below && is_result(directory, is_quiet))
      g_ptr_array_add(found, g_steal_pointer(&directory));
    if (is_below && lstat(children, &status) == 0 && S_ISDIR(status.st_mode))
      add_results_under(found, children, is_quiet);
    free(entries[i]);
  }
  free((void *)entries);
}

GPtrArray *result_list(const char *path) {
  GPtrArray *found = g_ptr_array_new_with_free_func(g_free);
  if (is_result(path, true))
    g_ptr_array_add(found, g_strdup(path));
  else if (g_file_test(path, G_FILE_TEST_IS_DIR))
    add_results_under(found, path, true);
  return found;
}

static GPtrArray *results_under(const char *parent) {
  GPtrArray *found = g_ptr_array_new_with_free_func(g_free);
  add_results_under(found, parent, false);
  if (found->len == 0)
    die("no results in %s: neither it nor a directory in it has a run.csv", parent);
  return found;
}

/* A merged result that lies among single processes most likely holds them already. */
static void drop_merged_among_processes(GPtrArray *found) {
  g_autoptr(GPtrArray) merged = g_ptr_array_new();
  for (unsigned i = 0; i < found->len && found->len > 1; i++)
    if (is_merged(found->pdata[i]))
      g_ptr_array_add(merged, found->pdata[i]);
  if (merged->len == found->len)
    return;
  for (unsigned i = 0; i < merged->len; i++) {
    say("%s is left out, as it may sum the runs beside it; name it to read it",
        (char *)merged->pdata[i]);
    g_ptr_array_remove(found, merged->pdata[i]);
  }
}

static void say_if_several_jobs(const char *folder, const GPtrArray *found) {
  g_autoptr(GHashTable) jobs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  for (unsigned i = 0; i < found->len && found->len > 1; i++)
    g_hash_table_add(jobs, facts_read_one(found->pdata[i], "job"));
  if (g_hash_table_size(jobs) > 1)
    say("%s holds %u jobs, whose %u results are taken together", folder, g_hash_table_size(jobs),
        found->len);
}

static GPtrArray *results_at(const char *path) {
  g_autofree char *directory =
      g_str_has_suffix(path, ".csv") && g_file_test(path, G_FILE_TEST_IS_REGULAR)
          ? g_path_get_dirname(path)
          : g_strdup(path);
  if (is_result(directory, false)) {
    GPtrArray *found = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(found, g_steal_pointer(&directory));
    return found;
  }
  GPtrArray *found = results_under(directory);
  drop_merged_among_processes(found);
  say_if_several_jobs(directory, found);
  return found;
}

static const char *written_last(const GPtrArray *found) {
  const char *newest = NULL;
  int64_t newest_time = MISSING;
  for (unsigned i = 0; i < found->len; i++) {
    int64_t time = written_at(found->pdata[i]);
    if (time >= newest_time) {
      newest = found->pdata[i];
      newest_time = time;
    }
  }
  return newest;
}

static bool is_process_of(const char *directory, const char *job) {
  if (!facts_may_mention(directory, job))
    return false;
  g_autofree char *own = facts_read_one(directory, "job");
  return strcmp(own, job) == 0 && !is_merged(directory);
}

/* A sum stands alone, and so does a result of format 1, which names no job. */
static GPtrArray *last_job(void) {
  const char *parent = variables()->directory;
  g_autoptr(GPtrArray) found = results_under(parent);
  const char *newest = written_last(found);
  g_autofree char *job = is_merged(newest) ? g_strdup("") : facts_read_one(newest, "job");
  GPtrArray *members = g_ptr_array_new_with_free_func(g_free);
  for (unsigned i = 0; i < found->len; i++)
    if (found->pdata[i] == newest || (*job && is_process_of(found->pdata[i], job)))
      g_ptr_array_add(members, g_strdup(found->pdata[i]));
  if (members->len < found->len)
    say("reading the last %s, %u of %u results; name %s to sum them all", *job ? "job" : "result",
        members->len, found->len, parent);
  return members;
}

static GPtrArray *named_results(char *const *paths, size_t path_count) {
  GPtrArray *directories = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, free, NULL);
  for (size_t i = 0; i < path_count; i++) {
    g_autoptr(GPtrArray) found = results_at(paths[i]);
    for (unsigned j = 0; j < found->len; j++) {
      const char *directory = found->pdata[j];
      char *real = realpath(directory, NULL);
      if (!real)
        die("cannot read %s: %s", directory, strerror(errno));
      if (g_hash_table_add(seen, real))
        g_ptr_array_add(directories, g_strdup(directory));
      else
        say("%s is named twice and counts once", directory);
    }
  }
  return directories;
}

GPtrArray *result_find(char *const *paths, size_t path_count) {
  GPtrArray *directories = path_count ? named_results(paths, path_count) : last_job();
  window_choose(directories);
  return directories;
}
