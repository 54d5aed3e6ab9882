#include "cli/result/load.h"

#include "cli/base/directory.h"
#include "cli/base/message.h"
#include "cli/result/balances.h"
#include "cli/result/facts.h"
#include "cli/result/fold.h"
#include "cli/result/parallel.h"
#include "cli/result/read.h"
#include "cli/result/subtract.h"
#include "cli/result/summary.h"
#include "cli/result/window.h"
#include "cli/result/write.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MOST_SHARES 8 /* each worker holds a whole sum in memory */
#define SMALLEST_SHARE 32

/* Directories are read straight into the sum. If it turns out that they timed different functions,
 * that pass only finds out which, and becomes the `survey` of a second, which folds each first. */
struct pass {
  const GPtrArray *directories;
  unsigned parts;
  GHashTable *spans; /* as window_spans gives them */
  const struct result *survey;
  bool must_fold; /* set by a first pass */
};

static struct result *read_alone(const char *directory, unsigned parts) {
  struct sum one = {.result = result_new(), .of_several = true};
  read_directory(&one, directory, parts);
  link_call_tree(one.result);
  return one.result;
}

static void gather_slow_calls(struct result *result, const struct span *span) {
  read_slow_calls(result, span);
  for (const struct moment *moment = span->from + 1; moment <= span->to; moment++) {
    if (moment->number > moment[-1].number + 1)
      result_add_note(result, "snapshots in between were thinned out, and with them any slowest "
                              "calls that are not among those of the whole run");
  }
  for (unsigned i = 0; i < result->functions->len; i++) {
    struct function *function = result->functions->pdata[i];
    int64_t longest =
        function->slowest_count
            ? cost_value(&function->slowest->cost,
                         result_measure(result, pi_time_measures[PI_TIME_NS]), INCLUSIVE)
            : MISSING;
    const struct pi_bucket_list *list = &function->histogram;
    if (list->count && longest >= list->buckets[list->count - 1].low_ns) {
      function->max_ns = longest;
      function->min_ns = MIN(function->min_ns, longest);
    }
  }
}

static struct result *read_span(const struct span *span, unsigned parts) {
  if (!span->from->directory)
    return read_alone(span->to->directory, parts);
  unsigned subtracted = (parts & ~LOAD_SLOWEST) | (parts & LOAD_CALLPATHS ? LOAD_SITES : 0);
  struct result *later = read_alone(span->to->directory, subtracted);
  struct result *earlier = read_alone(span->from->directory, subtracted);
  if (!(parts & LOAD_CALLPATHS) && subtraction_folds(later, earlier)) {
    result_free(later);
    later = read_span(span, parts | LOAD_CALLPATHS);
  } else {
    result_subtract(later, earlier);
    if (parts & LOAD_SLOWEST)
      gather_slow_calls(later, span);
  }
  result_free(earlier);
  return later;
}

static void add_part(struct sum *sum, const struct result *part) {
  sum->has_open_calls |= strstr(result_fact(part, "ended"), "running") != NULL;
  facts_add(sum->result, part);
  sum_add_result(sum, part);
}

static void add_directory(struct sum *sum, const char *directory, const struct pass *pass) {
  const struct span *span = pass->spans ? g_hash_table_lookup(pass->spans, directory) : NULL;
  unsigned parts = pass->survey ? pass->parts | LOAD_CALLPATHS : pass->must_fold ? 0 : pass->parts;
  if (!span && !pass->survey) {
    read_directory(sum, directory, parts);
    return;
  }
  struct result *one = span ? read_span(span, parts) : read_alone(directory, parts);
  if (pass->survey)
    result_fold_like(one, pass->survey);
  if (span)
    result_set_fact(one, "ended", span->history->ended);
  sum->has_open_calls |= span != NULL;
  add_part(sum, one);
  result_free(one);
}

static struct result *add_up(struct pass *pass) {
  const GPtrArray *directories = pass->directories;
  struct sum sum = {.result = result_new(), .of_several = directories->len > 1};
  for (unsigned i = 0; i < directories->len; i++) {
    progress_show("reading results", i, directories->len);
    add_directory(&sum, directories->pdata[i], pass);
    pass->must_fold |= sum.timed_in_part;
  }
  summarize(sum.result);
  progress_clear();
  return sum.result;
}

static struct result *load(struct pass first, struct result *(*run)(struct pass *pass)) {
  struct result *survey = run(&first);
  if (!first.must_fold)
    return survey;
  struct result *result =
      run(&(struct pass){first.directories, first.parts, first.spans, .survey = survey});
  result_add_note(result, "some functions were timed in some processes and only counted in others; "
                          "the sum has their calls, and their cost is in their callers");
  result_free(survey);
  return result;
}

struct result *result_load_one(const char *directory, unsigned parts) {
  g_autoptr(GPtrArray) directories = g_ptr_array_new();
  g_ptr_array_add(directories, (char *)directory);
  return result_load(directories, parts);
}

size_t result_join(struct result *result, const char *directory) {
  struct result *repeat = result_load_one(directory, LOAD_ALL & ~LOAD_HISTOGRAMS);
  result_fold_like(repeat, result);
  result_fold_like(result, repeat);
  facts_join(result, repeat);
  struct sum sum = {.result = result, .joining = true, .first_new_measure = result->measures->len};
  sum_add_result(&sum, repeat);
  result_free(repeat);
  summarize(result);
  return sum.different_counts;
}

/* Parsing is nearly all the cost of a large sum. A sum is itself a result, so each worker writes
 * the sum of a share of the directories, and those few are then summed. */

static char *scratch;
static pid_t scratch_owner;

static void remove_scratch(void) {
  if (scratch && getpid() == scratch_owner)
    directory_remove(scratch);
  g_clear_pointer(&scratch, g_free);
}

static unsigned share_count(const GPtrArray *directories) {
  return MIN(MIN(g_get_num_processors(), MOST_SHARES), directories->len / SMALLEST_SHARE);
}

static char *share_directory(size_t share) {
  return g_strdup_printf("%s/%zu", scratch, share);
}

static void add_up_share(gpointer job, GString *output, void *context) {
  struct pass pass = *(struct pass *)context;
  size_t share = GPOINTER_TO_SIZE(job), count = pass.directories->len;
  size_t shares = share_count(pass.directories);
  g_autoptr(GPtrArray) directories = g_ptr_array_new();
  for (size_t i = count * share / shares; i < count * (share + 1) / shares; i++)
    g_ptr_array_add(directories, pass.directories->pdata[i]);
  pass.directories = directories;
  struct result *result = add_up(&pass);
  g_autofree char *directory = share_directory(share);
  result_write(result, directory);
  result_free(result);
  g_string_append_c(output, pass.must_fold && !pass.survey ? 'f' : '.');
}

static struct result *add_up_in_parallel(struct pass *pass) {
  g_autoptr(GPtrArray) jobs = g_ptr_array_new();
  g_autoptr(GPtrArray) sums = g_ptr_array_new_with_free_func(g_free);
  for (size_t share = 0; share < share_count(pass->directories); share++) {
    g_ptr_array_add(jobs, GSIZE_TO_POINTER(share));
    g_ptr_array_add(sums, share_directory(share));
  }
  g_autoptr(GString) outcomes = g_string_new(NULL);
  parallel_run(&(struct work){.activity = "reading results", .run = add_up_share, .context = pass},
               jobs, outcomes);
  if (jobs->len > 0)
    die("a worker failed or was killed, so there is no sum");
  struct pass last = {sums, pass->parts, .must_fold = strchr(outcomes->str, 'f') != NULL};
  struct result *result = add_up(&last);
  pass->must_fold = last.must_fold;
  return result;
}

static struct result *load_in_parallel(struct pass pass) {
  GError *error = NULL;
  scratch = g_dir_make_tmp("papiinstr-XXXXXX", &error);
  if (!scratch)
    die("%s", error->message);
  scratch_owner = getpid();
  atexit(remove_scratch);
  struct result *result = load(pass, add_up_in_parallel);
  remove_scratch();
  return result;
}

/* Not while summing, as a rank and its child may be in different shares. */
static void count_ranks(struct result *result, const GPtrArray *directories) {
  g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  const char *key = pi_facts[PI_FACT_RANKS].name;
  for (unsigned i = 0; i < directories->len && *result_fact(result, "rank"); i++) {
    struct result *facts = facts_read(directories->pdata[i]);
    if (origin_of(facts).rank == MISSING)
      result->ranks = value_sum(result->ranks, g_ascii_strtoll(result_fact(facts, key), NULL, 10));
    else
      result->ranks += g_hash_table_add(
          seen, g_strconcat(result_fact(facts, "job"), " ", result_fact(facts, "rank"), NULL));
    result_free(facts);
  }
  g_autofree char *count = g_strdup_printf("%" G_GINT64_FORMAT, result->ranks);
  if (result->processes > 1 && result->ranks > 0)
    result_set_fact(result, key, count);
}

struct result *result_load_spans(const GPtrArray *directories, GHashTable *spans, unsigned parts) {
  struct pass pass = {directories, parts, .spans = spans};
  struct result *result =
      share_count(directories) < 2 ? load(pass, add_up) : load_in_parallel(pass);
  count_ranks(result, directories);
  return result;
}

struct result *result_load(const GPtrArray *directories, unsigned parts) {
  GHashTable *spans = window_spans();
  struct result *result =
      result_load_spans(directories, spans, parts | (spans ? LOAD_HISTOGRAMS : 0));
  char *description = window_description(directories);
  if (description)
    g_ptr_array_insert(result->notes, 0, description);
  return result;
}
