/* Reads directories one after another into one result. */
#include "cli/base/message.h"
#include "cli/result/facts.h"
#include "cli/result/rows.h"
#include "cli/result/store.h"
#include "cli/result/summary.h"

struct result *result_load(const GPtrArray *directories, unsigned parts) {
  struct result *result = result_new();
  for (unsigned i = 0; i < directories->len; i++) {
    progress_show("reading results", i, directories->len);
    struct result *facts = facts_read(directories->pdata[i]);
    facts_add(result, facts);
    rows_read(result, &(struct input){.directory = directories->pdata[i],
                                      .facts = facts,
                                      .parts = parts,
                                      .summing = directories->len > 1 || facts->processes > 1});
    result_free(facts);
  }
  summarize(result);
  progress_clear();
  return result;
}

struct result *result_load_one(const char *directory, unsigned parts) {
  g_autoptr(GPtrArray) directories = g_ptr_array_new();
  g_ptr_array_add(directories, (char *)directory);
  return result_load(directories, parts);
}

size_t result_join(struct result *result, const char *directory) {
  struct result *facts = facts_read(directory);
  facts_join(result, facts);
  size_t different_counts =
      rows_read(result, &(struct input){.directory = directory,
                                        .facts = facts,
                                        .parts = LOAD_ALL & ~LOAD_HISTOGRAMS,
                                        .joining = true,
                                        .first_new_measure = result->measures->len});
  result_free(facts);
  summarize(result);
  progress_clear();
  return different_counts;
}
