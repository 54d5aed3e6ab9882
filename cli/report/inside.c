#include "cli/report/inside.h"

#include "cli/base/order.h"
#include "cli/base/table.h"
#include "cli/base/text.h"
#include "cli/result/facts.h"
#include "cli/result/store.h"
#include "cli/result/trace.h"
#include "cli/view/cause.h"
#include "cli/view/measure.h"

#include <math.h>
#include <string.h>

#define SHOWN_SHARE 0.01
/* The two files convert ticks to time at different moments. */
#define CLOCK_TOLERANCE 0.01

enum {
  DEEPEST = 40 /* levels below a call that are kept apart; they are walked by recursion */
};

enum inner_figure {
  INNER_TIME,
  INNER_OFF_CPU,
  INNER_FAULTS,
  INNER_FIGURES
};

/* The calls of one function from one caller. */
struct inner_calls {
  const char *function; /* interned */
  double count, longest_ns, figures[INNER_FIGURES];
  struct inner_calls *callees, *next;
};

/* Calls that have returned, while their caller has not. */
struct level {
  int64_t depth, earliest_ns;
  struct inner_calls *calls;
};

struct search {
  struct opened_call *calls;
  unsigned count;
  int64_t pid;
  int measures[INNER_FIGURES];
  GArray *levels; /* of struct level, the deepest last */
};

static void free_calls(struct inner_calls *list) {
  while (list) {
    struct inner_calls *first = list;
    struct inner_calls *callee = first->callees;
    if (callee) {
      first->callees = callee->next;
      callee->next = first;
    }
    list = callee ? callee : first->next;
    if (!callee)
      g_free(first);
  }
}

static struct inner_calls *copy_calls(const struct inner_calls *list, unsigned depth) {
  struct inner_calls *copies = NULL;
  for (; list && depth < DEEPEST; list = list->next) {
    struct inner_calls *copy = g_memdup2(list, sizeof *list);
    copy->callees = copy_calls(list->callees, depth + 1);
    copy->next = copies;
    copies = copy;
  }
  return copies;
}

/* Takes over `added`, which is in no list. */
static void merge_calls(struct inner_calls **list, struct inner_calls *added, unsigned depth) {
  struct inner_calls *same = *list;
  while (same && same->function != added->function)
    same = same->next;
  if (!same) {
    added->next = *list;
    *list = added;
    return;
  }
  same->count += added->count;
  same->longest_ns = fmax(same->longest_ns, added->longest_ns);
  for (int i = 0; i < INNER_FIGURES; i++)
    same->figures[i] += added->figures[i];
  for (struct inner_calls *callee; depth < DEEPEST && (callee = added->callees);) {
    added->callees = g_steal_pointer(&callee->next);
    merge_calls(&same->callees, callee, depth + 1);
  }
  free_calls(added);
}

static struct level *deepest_level(const struct search *search) {
  GArray *levels = search->levels;
  return levels->len ? &g_array_index(levels, struct level, levels->len - 1) : NULL;
}

/* A trace of slow calls has gaps, so deeper calls may belong to a caller that it lacks. */
static struct inner_calls *take_callees(struct search *search, int64_t depth, int64_t start_ns) {
  struct inner_calls *callees = NULL;
  for (struct level *level; (level = deepest_level(search)) && level->depth > depth;
       g_array_set_size(search->levels, search->levels->len - 1))
    if (level->depth == depth + 1 && level->earliest_ns >= start_ns)
      callees = level->calls;
    else
      free_calls(level->calls);
  return callees;
}

static void offer(struct opened_call *wanted, const struct search *search,
                  const struct trace_call *traced, const struct inner_calls *found) {
  const struct slow_call *call = wanted->call;
  double time = value_as_real(cost_value(&call->cost, search->measures[INNER_TIME], INCLUSIVE));
  int64_t distance = ABS(traced->timestamp_ns - call->timestamp_ns);
  if (!(fabs((double)traced->time_ns - time) <= CLOCK_TOLERANCE * time) ||
      (wanted->inside && distance >= wanted->distance_ns) ||
      (call->pid != MISSING && call->pid != search->pid) ||
      strcmp(call->thread, traced->thread) != 0 ||
      strcmp(wanted->function->name, traced->function) != 0)
    return;
  free_calls(wanted->inside);
  wanted->inside = copy_calls(found, 0);
  wanted->distance_ns = distance;
}

static void visit(const struct trace_call *traced, void *context) {
  struct search *search = context;
  if (traced->starts_thread)
    free_calls(take_callees(search, -1, 0));
  struct inner_calls call = {.function = g_intern_string(traced->function),
                             .count = 1,
                             .longest_ns = value_as_real(traced->time_ns),
                             .callees = take_callees(search, traced->depth, traced->timestamp_ns)};
  for (int i = 0; i < INNER_FIGURES; i++)
    call.figures[i] =
        search->measures[i] < 0 ? NAN : value_as_real(traced->values[search->measures[i]]);
  for (unsigned i = 0; i < search->count; i++)
    offer(&search->calls[i], search, traced, &call);
  if (!deepest_level(search) || deepest_level(search)->depth < traced->depth)
    g_array_append_vals(search->levels, &(struct level){traced->depth, traced->timestamp_ns, NULL},
                        1);
  merge_calls(&deepest_level(search)->calls, g_memdup2(&call, sizeof call), 0);
}

static bool is_wanted(struct search *search, const char *directory) {
  g_autofree char *pid = facts_read_one(directory, "pid");
  search->pid = g_ascii_strtoll(pid, NULL, 10);
  for (unsigned i = 0; i < search->count; i++)
    if (search->calls[i].call->pid == search->pid || search->calls[i].call->pid == MISSING)
      return true;
  return false;
}

bool inside_find(const struct result *result, const GPtrArray *directories,
                 struct opened_call *calls, unsigned count) {
  g_autoptr(GArray) levels = g_array_new(FALSE, FALSE, sizeof(struct level));
  struct search search = {.calls = calls,
                          .count = count,
                          .levels = levels,
                          .measures = {result_measure(result, TIME),
                                       result_measure(result, OFF_CPU_TIME),
                                       page_fault_measure(result)}};
  for (unsigned i = 0; i < directories->len; i++)
    if (trace_exists(directories->pdata[i]) && is_wanted(&search, directories->pdata[i]))
      trace_read(directories->pdata[i], result, visit, &search);
  free_calls(take_callees(&search, -1, 0));
  for (unsigned i = 0; i < count; i++)
    if (calls[i].inside)
      return true;
  return false;
}

static int longest_first(gconstpointer first, gconstpointer second) {
  double a = (*(const struct inner_calls *const *)first)->figures[INNER_TIME];
  double b = (*(const struct inner_calls *const *)second)->figures[INNER_TIME];
  return DESCENDING(a, b);
}

static void add_rows(struct table *table, const struct inner_calls *root,
                     const struct inner_calls *calls, int depth) {
  g_autoptr(GPtrArray) callees = g_ptr_array_new();
  double self = calls->figures[INNER_TIME];
  for (struct inner_calls *callee = calls->callees; callee; callee = callee->next) {
    self -= callee->figures[INNER_TIME];
    if (callee->figures[INNER_TIME] >= SHOWN_SHARE * root->figures[INNER_TIME])
      g_ptr_array_add(callees, callee);
  }
  table_add_cell(table, STYLE_PLAIN, text_count(calls->count));
  const double times[] = {calls->figures[INNER_TIME], fmax(self, 0), calls->longest_ns,
                          calls->figures[INNER_OFF_CPU]};
  for (size_t i = 0; i < G_N_ELEMENTS(times); i++)
    table_add_cell(table, STYLE_PLAIN, text_duration(times[i]));
  if (!isnan(root->figures[INNER_FAULTS]))
    table_add_cell(table, STYLE_PLAIN, text_count(calls->figures[INNER_FAULTS]));
  table_add_cell(table, STYLE_PLAIN, g_strdup_printf("%*s%s", 2 * depth, "", calls->function));
  g_ptr_array_sort(callees, longest_first);
  for (unsigned i = 0; i < callees->len; i++)
    add_rows(table, root, callees->pdata[i], depth + 1);
}

void inside_finish(struct opened_call *call, const char *moment) {
  struct table *table = table_new();
  const char *const headings[] = {"calls", "time", "self", "longest", "off_cpu", "faults"};
  for (size_t i = 0; i < G_N_ELEMENTS(headings) - !!isnan(call->inside->figures[INNER_FAULTS]); i++)
    table_add_column(
        table, (struct table_column){NULL, headings[i], i < 3 ? NEED_MOST : NEED_SOME, false});
  table_add_column(table, (struct table_column){NULL, "function", NEED_ALWAYS, true});
  add_rows(table, call->inside, call->inside, 0);
  putchar('\n');
  terminal_line(STYLE_BOLD, "Inside %s at %s: the calls with 1%% of its time or more",
                call->function->label, moment);
  table_finish(table);
  free_calls(g_steal_pointer(&call->inside));
}
