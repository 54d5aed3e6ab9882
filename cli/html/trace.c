#include "cli/html/trace.h"

#include "cli/html/moments.h"
#include "cli/result/load.h"
#include "cli/result/trace.h"

#include <math.h>
#include <string.h>

#define BINS 512
#define MOST_THREAD_LANES 128

/* A bin is an array of doubles: these, then for each measure a sum and how many calls had it. */
enum {
  CALLS,
  LONGEST,      /* one more than the time, so that 0 can mean that no call was timed */
  ITS_FUNCTION, /* this and the next index the names */
  ITS_THREAD,
  ITS_START,
  FIRST_MEASURE
};

struct lane {
  char *name;
  int function; /* its index, or -1 */
  double calls;
  double *bins;
};

struct binning {
  const struct result *result;
  size_t bin_size;
  unsigned shift;
  int64_t start_ns, first_ns, last_ns;
  GPtrArray *functions, *threads; /* of struct lane; the first of each takes all the others */
  GHashTable *by_function;
  json_object *names;
  GHashTable *name_indexes;
  const struct result *process; /* the one whose traces are being read, with its sites */
  struct lane *thread;
  unsigned thread_name;
};

static void free_lane(gpointer pointer) {
  struct lane *lane = pointer;
  g_free(lane->name);
  g_free(lane->bins);
  g_free(lane);
}

static struct lane *add_lane(const struct binning *binning, GPtrArray *lanes, const char *name) {
  struct lane *lane = g_new0(struct lane, 1);
  lane->name = g_utf8_make_valid(name, -1);
  lane->function = -1;
  lane->bins = g_new0(double, BINS * binning->bin_size);
  g_ptr_array_add(lanes, lane);
  return lane;
}

static double *bin_at(const struct binning *binning, double *bins, int64_t bin) {
  return bins + (size_t)(bin % BINS) * binning->bin_size;
}

static void halve_lane(gpointer pointer, gpointer context) {
  struct lane *lane = pointer;
  const struct binning *binning = context;
  g_autofree double *narrow = lane->bins;
  lane->bins = g_new0(double, BINS * binning->bin_size);
  int64_t first = binning->first_ns >> binning->shift;
  for (int64_t at = 0; at <= (binning->last_ns >> binning->shift) - first; at++) {
    const double *from = bin_at(binning, narrow, first + at);
    double *to = bin_at(binning, lane->bins, (first + at) / 2);
    to[CALLS] += from[CALLS];
    if (from[LONGEST] > to[LONGEST])
      memcpy(&to[LONGEST], &from[LONGEST], (FIRST_MEASURE - LONGEST) * sizeof *to);
    for (size_t i = FIRST_MEASURE; i < binning->bin_size; i++)
      to[i] += from[i];
  }
}

static void make_room(struct binning *binning, int64_t timestamp_ns) {
  int64_t first_ns = MIN(binning->first_ns, timestamp_ns);
  int64_t last_ns = MAX(binning->last_ns, timestamp_ns);
  for (; (last_ns >> binning->shift) - (first_ns >> binning->shift) >= BINS; binning->shift++) {
    g_ptr_array_foreach(binning->functions, halve_lane, binning);
    g_ptr_array_foreach(binning->threads, halve_lane, binning);
  }
  binning->first_ns = first_ns;
  binning->last_ns = last_ns;
}

static unsigned name_index(const struct binning *binning, const char *name) {
  gpointer index;
  if (g_hash_table_lookup_extended(binning->name_indexes, name, NULL, &index))
    return GPOINTER_TO_UINT(index);
  unsigned count = g_hash_table_size(binning->name_indexes);
  g_autofree char *valid = g_utf8_make_valid(name, -1);
  push_text(binning->names, valid);
  g_hash_table_insert(binning->name_indexes, g_strdup(name), GUINT_TO_POINTER(count));
  return count;
}

static void add_call(const struct binning *binning, struct lane *lane,
                     const struct trace_call *call) {
  double *bin = bin_at(binning, lane->bins, call->timestamp_ns >> binning->shift);
  lane->calls++;
  bin[CALLS]++;
  if ((double)call->time_ns + 1 > bin[LONGEST]) {
    bin[LONGEST] = (double)call->time_ns + 1;
    bin[ITS_FUNCTION] = name_index(binning, call->function);
    bin[ITS_THREAD] = binning->thread_name;
    bin[ITS_START] = (double)(call->timestamp_ns - binning->start_ns);
  }
  for (unsigned i = 0; i < binning->result->measures->len; i++) {
    if (call->values[i] != MISSING) {
      bin[FIRST_MEASURE + 2 * i] += (double)call->values[i];
      bin[FIRST_MEASURE + 2 * i + 1]++;
    }
  }
}

static void start_thread(struct binning *binning, const char *thread) {
  const struct result *process = binning->process;
  g_autofree char *name = thread_label(binning->result, thread, result_thread_name(process, thread),
                                       result_fact(process, "rank"),
                                       g_ascii_strtoll(result_fact(process, "pid"), NULL, 10));
  binning->thread_name = name_index(binning, name);
  binning->thread = binning->threads->len > MOST_THREAD_LANES
                        ? binning->threads->pdata[0]
                        : add_lane(binning, binning->threads, name);
}

static void visit_call(const struct trace_call *call, void *context) {
  struct binning *binning = context;
  if (call->starts_thread)
    start_thread(binning, call->thread);
  make_room(binning, call->timestamp_ns);
  struct lane *function = g_hash_table_lookup(binning->by_function, call->function);
  add_call(binning, function ? function : binning->functions->pdata[0], call);
  add_call(binning, binning->thread, call);
}

/* A trace knows functions by name alone, so namesakes share a lane. */
static void add_function_lanes(struct binning *binning) {
  g_autoptr(GPtrArray) functions = functions_with_lanes(binning->result);
  for (unsigned i = 0; i < functions->len; i++) {
    const struct function *function = functions->pdata[i];
    if (g_hash_table_contains(binning->by_function, function->name))
      continue;
    struct lane *lane = add_lane(binning, binning->functions, function->name);
    lane->function = (int)function->index;
    g_hash_table_insert(binning->by_function, (char *)function->name, lane);
  }
}

static int64_t bins_in_use(const struct binning *binning) {
  return (binning->last_ns >> binning->shift) - (binning->first_ns >> binning->shift) + 1;
}

static const double *used_bin(const struct binning *binning, const struct lane *lane, int64_t at) {
  return bin_at(binning, lane->bins, (binning->first_ns >> binning->shift) + at);
}

/* Without a start before them in run.csv, time counts from the first call. */
static int64_t origin_ns(const struct binning *binning) {
  return binning->start_ns ? MIN(binning->start_ns, binning->first_ns) : binning->first_ns;
}

static json_object *new_slowest(const struct binning *binning, const double *bin) {
  if (bin[LONGEST] == 0)
    return NULL;
  json_object *call = json_object_new_array();
  push(call, new_figure((int64_t)bin[ITS_FUNCTION]));
  push(call, new_figure((int64_t)bin[ITS_THREAD]));
  push(call,
       json_object_new_double(bin[ITS_START] - (double)(origin_ns(binning) - binning->start_ns)));
  return call;
}

static json_object *new_lane(const struct binning *binning, const struct lane *lane) {
  json_object *object = json_object_new_object();
  put_text(object, "name", lane->name);
  json_object *calls = put_array(object, "calls");
  json_object *longest = put_array(object, "longest"), *slowest = put_array(object, "slowest");
  put(object, "function", json_object_new_int(lane->function));
  for (int64_t at = 0; at < bins_in_use(binning); at++) {
    push(calls, new_figure((int64_t)used_bin(binning, lane, at)[CALLS]));
    double time_ns = used_bin(binning, lane, at)[LONGEST] - 1;
    push(longest, new_real(time_ns < 0 ? NAN : time_ns));
    push(slowest, new_slowest(binning, used_bin(binning, lane, at)));
  }
  json_object *means = put_array(object, "means");
  for (unsigned i = 0; i < binning->result->measures->len; i++) {
    json_object *mean = push(means, json_object_new_array());
    for (int64_t at = 0; at < bins_in_use(binning); at++) {
      const double *sum = used_bin(binning, lane, at) + FIRST_MEASURE + 2 * i;
      push(mean, new_real(sum[1] > 0 ? sum[0] / sum[1] : NAN));
    }
  }
  return object;
}

/* Those that had a call, with the lane of all the others last. */
static json_object *new_lanes(const struct binning *binning, const GPtrArray *lanes) {
  json_object *array = json_object_new_array();
  for (unsigned i = 1; i <= lanes->len; i++) {
    const struct lane *lane = lanes->pdata[i % lanes->len];
    if (lane->calls > 0)
      push(array, new_lane(binning, lane));
  }
  return array;
}

static json_object *new_trace(const struct binning *binning) {
  json_object *trace = json_object_new_object();
  put_start(trace, origin_ns(binning));
  put(trace, "firstNs",
      json_object_new_int64((binning->first_ns >> binning->shift << binning->shift) -
                            origin_ns(binning)));
  put(trace, "names", json_object_get(binning->names));
  put(trace, "binNs", new_figure(INT64_C(1) << binning->shift));
  put(trace, "bins", new_figure(bins_in_use(binning)));
  json_object *measures = put_array(trace, "measures");
  for (unsigned i = 0; i < binning->result->measures->len; i++)
    push_text(measures, binning->result->measures->pdata[i]);
  put(trace, "functions", new_lanes(binning, binning->functions));
  put(trace, "threads", new_lanes(binning, binning->threads));
  return trace;
}

static json_object *new_traced_functions(const struct binning *binning) {
  json_object *indexes = json_object_new_array();
  for (unsigned i = 1; i < binning->functions->len; i++) {
    const struct lane *lane = binning->functions->pdata[i];
    if (lane->calls > 0)
      push(indexes, new_figure(lane->function));
  }
  return indexes;
}

static void add_process(struct binning *binning, const char *directory) {
  if (!trace_exists(directory))
    return;
  struct result *process = result_load_one(directory, LOAD_SITES);
  binning->process = process;
  trace_read(directory, binning->result, visit_call, binning);
  result_free(process);
}

void append_trace(GString *page, const struct result *result, const GPtrArray *directories) {
  g_autoptr(GPtrArray) functions = g_ptr_array_new_with_free_func(free_lane);
  g_autoptr(GPtrArray) threads = g_ptr_array_new_with_free_func(free_lane);
  g_autoptr(GHashTable) by_function = g_hash_table_new(g_str_hash, g_str_equal);
  g_autoptr(GHashTable) name_indexes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  struct binning binning = {.result = result,
                            .bin_size = FIRST_MEASURE + 2 * result->measures->len,
                            .start_ns = run_start_ns(result),
                            .first_ns = INT64_MAX,
                            .names = json_object_new_array(),
                            .name_indexes = name_indexes,
                            .functions = functions,
                            .threads = threads,
                            .by_function = by_function};
  add_lane(&binning, functions, "(all other functions)");
  add_lane(&binning, threads, "(all other threads)");
  add_function_lanes(&binning);
  for (unsigned i = 0; i < directories->len; i++)
    add_process(&binning, directories->pdata[i]);
  if (binning.thread) {
    append_block(page, new_traced_functions(&binning), "traced");
    append_block(page, new_trace(&binning), "trace");
  }
  json_object_put(binning.names);
}
