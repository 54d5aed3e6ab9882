#include "cli/result/find.h"

#include "cli/base/message.h"
#include "cli/base/variables.h"
#include "cli/result/facts.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* When `directory` got `name`, in nanoseconds; MISSING if it has no such file. */
static int64_t written_at(const char *directory, const char *name) {
  g_autofree char *path = g_build_filename(directory, name, NULL);
  struct stat status;
  if (stat(path, &status) != 0)
    return MISSING;
  return MAX(status.st_mtim.tv_sec * INT64_C(1000000000) + status.st_mtim.tv_nsec, 0);
}

static bool is_result(const char *directory) {
  if (written_at(directory, "run.csv") != MISSING)
    return true;
  if (written_at(directory, "functions.csv") != MISSING)
    say("%s has no run.csv, so it is unfinished and is left out", directory);
  return false;
}

static bool is_merged(const char *directory) {
  struct result *facts = facts_read(directory);
  bool merged = *result_fact(facts, "processes") != '\0';
  result_free(facts);
  return merged;
}

static void add_results_under(GPtrArray *found, const char *parent) {
  struct dirent **entries;
  int count = scandir(parent, &entries, NULL, versionsort);
  if (count < 0)
    die("no results in %s: %s", parent, strerror(errno));
  for (int i = 0; i < count; i++) {
    g_autofree char *directory = g_build_filename(parent, entries[i]->d_name, NULL);
    g_autofree char *children = g_build_filename(directory, PI_CHILDREN, NULL);
    bool is_below = strcmp(entries[i]->d_name, ".") != 0 && strcmp(entries[i]->d_name, "..") != 0;
    struct stat status;
    if (is_below && is_result(directory))
      g_ptr_array_add(found, g_steal_pointer(&directory));
    if (is_below && lstat(children, &status) == 0 && S_ISDIR(status.st_mode))
      add_results_under(found, children);
    free(entries[i]);
  }
  free((void *)entries);
}

static GPtrArray *results_under(const char *parent) {
  GPtrArray *found = g_ptr_array_new_with_free_func(g_free);
  add_results_under(found, parent);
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

static GPtrArray *results_at(const char *path) {
  g_autofree char *directory =
      g_str_has_suffix(path, ".csv") && g_file_test(path, G_FILE_TEST_IS_REGULAR)
          ? g_path_get_dirname(path)
          : g_strdup(path);
  if (is_result(directory)) {
    GPtrArray *found = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(found, g_steal_pointer(&directory));
    return found;
  }
  GPtrArray *found = results_under(directory);
  drop_merged_among_processes(found);
  return found;
}

static char *newest_run(void) {
  const char *parent = variables()->directory;
  g_autoptr(GPtrArray) found = results_under(parent);
  const char *newest = NULL;
  int64_t newest_time = MISSING;
  for (unsigned i = 0; i < found->len; i++) {
    int64_t time = written_at(found->pdata[i], "run.csv");
    if (time >= newest_time) {
      newest = found->pdata[i];
      newest_time = time;
    }
  }
  if (found->len > 1)
    say("reading the newest of %u results; name %s to sum them all", found->len, parent);
  return g_strdup(newest);
}

GPtrArray *result_find(char *const *paths, size_t path_count) {
  GPtrArray *directories = g_ptr_array_new_with_free_func(g_free);
  if (path_count == 0)
    g_ptr_array_add(directories, newest_run());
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
