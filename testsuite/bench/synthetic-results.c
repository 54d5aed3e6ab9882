/* synthetic-results DIRECTORY FUNCTIONS RANKS TRACED_CALLS [THREADS]
 *
 * Writes made-up results, the same each time, for timing the papiinstr command:
 *   synthetic-results wide 100000 1 0       report
 *   synthetic-results ranks 2000 1000 0     merge
 *   synthetic-results traced 100 1 10000000 export --format chrome
 *   synthetic-results hybrid 2000 1000 0 8  report
 * Each function has two events, one site for each thread, one call path and four histogram buckets.
 * With threads they are as large as a real solver's: there is time off the CPU, a function has 32
 * buckets, and each rank has only counted some that others timed. Ranks then share the files of
 * sites and histograms, by hard links, which saves 6 GB.
 */
#include <errno.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define MEASURES "time_ns,real_cycles,PAPI_BR_CN,PAPI_L2_DCM"
#define BOTH_MEASURES MEASURES ",self_time_ns,self_real_cycles,self_PAPI_BR_CN,self_PAPI_L2_DCM"
#define THREADED_MEASURES(self)                                                                    \
  self "time_ns," self "real_cycles," self "off_cpu_ns," self "preempted_ns," self                 \
       "PAPI_BR_CN," self "PAPI_L2_DCM"
#define BALANCE(prefix)                                                                            \
  "," prefix "count," prefix "min_ns," prefix "sum_ns," prefix "max_ns," prefix                    \
  "slowest_thread," prefix "slowest_rank"
#define BALANCES BALANCE("over_threads_") BALANCE("over_threads_self_")
#define START_NS 1700000000000000000L
#define CALLEES 4
#define KINDS_OF_RANK 7
#define NEARLY_SHORT 10 /* one function in so many is timed by some ranks only */

struct function {
  char name[32], file[48];
  long calls, low_ns, self_ns, time_ns;
  bool counted_only;
};

static long threads = 1, buckets_each = 4;

static void fail(const char *what) {
  fprintf(stderr, "synthetic-results: %s: %s\n", what, strerror(errno));
  exit(1);
}

/* `header` may have a %s for the measures. */
static FILE *create(const char *directory, const char *name, const char *header) {
  char path[4200];
  snprintf(path, sizeof path, "%s/%s", directory, name);
  FILE *file = fopen(path, "w");
  if (!file)
    fail(path);
  int has_balances = threads > 1 && (strstr(name, "functions") || strstr(name, "callpaths"));
  fprintf(file, header,
          threads > 1 ? THREADED_MEASURES("") "," THREADED_MEASURES("self_") : BOTH_MEASURES);
  fprintf(file, "%s\n", has_balances ? BALANCES : "");
  return file;
}

static void finish(FILE *file) {
  if (ferror(file) || fclose(file) != 0)
    fail("write");
}

static long caller_of(long index) {
  return (index - 1) / CALLEES;
}

static void invent(struct function *functions, long count, long rank) {
  for (long i = 0; i < count; i++) {
    struct function *function = &functions[i];
    snprintf(function->name, sizeof function->name, "solve_%ld", i);
    snprintf(function->file, sizeof function->file, "/src/app/unit_%ld.c", i / 20);
    function->calls = buckets_each * (1 + (i * 7919 + rank * 31) % 997);
    function->low_ns = 32L << ((i + rank % 2) % 12);
    function->time_ns = function->self_ns = function->calls * (function->low_ns * 9 / 8);
    bool is_leaf = i * CALLEES + 1 >= count;
    function->counted_only =
        threads > 1 && is_leaf && i % NEARLY_SHORT == 0 && (i + rank) % KINDS_OF_RANK < 3;
  }
  for (long i = count - 1; i > 0; i--) {
    functions[caller_of(i)].time_ns += functions[i].time_ns;
    functions[caller_of(i)].self_ns += functions[i].counted_only ? functions[i].self_ns : 0;
  }
}

static void put_measures(FILE *file, long time_ns) {
  fprintf(file, ",%ld,%ld", time_ns, time_ns * 3);
  if (threads > 1)
    fprintf(file, ",%ld,%ld", time_ns / 1000, time_ns / 1000);
  fprintf(file, ",%ld,%ld", time_ns / 4, time_ns / 512);
}

static void put_cost(FILE *file, const struct function *function) {
  fprintf(file, ",%ld", function->calls);
  if (function->counted_only) {
    fputs(",,,,,,,,,,,,", file);
    return;
  }
  put_measures(file, function->time_ns);
  put_measures(file, function->self_ns);
}

/* Thread 0 has all the calls' remainder, and so the most time. */
static struct function share_of(struct function whole, long thread) {
  long calls = whole.calls / threads + (thread ? 0 : whole.calls % threads);
  whole.time_ns = (long)((double)whole.time_ns * (double)calls / (double)whole.calls);
  whole.self_ns = (long)((double)whole.self_ns * (double)calls / (double)whole.calls);
  whole.calls = calls;
  return whole;
}

static void end_with_balances(FILE *file, const struct function *function, long rank) {
  if (function->counted_only) {
    fputs(",,,,,,,,,,,,", file);
  } else if (threads > 1) {
    struct function least = share_of(*function, 1), most = share_of(*function, 0);
    fprintf(file, ",%ld,%ld,%ld,%ld,0,%ld", threads, least.time_ns, function->time_ns, most.time_ns,
            rank);
    fprintf(file, ",%ld,%ld,%ld,%ld,0,%ld", threads, least.self_ns, function->self_ns, most.self_ns,
            rank);
  }
  putc('\n', file);
}

static void put_chain(FILE *file, const struct function *functions, long index) {
  if (index > 0) {
    put_chain(file, functions, caller_of(index));
    putc(';', file);
  }
  fputs(functions[index].name, file);
}

static long line_of(long index) {
  return 10 + index % 20 * 30;
}

static void write_totals(const char *directory, const struct function *all, long count, long rank) {
  FILE *functions = create(directory, "functions.csv",
                           "function,symbol,file,line,calls,%s,min_ns,p50_ns,p99_ns,max_ns");
  FILE *callpaths =
      create(directory, "callpaths.csv", "callpath,calls,%s,id,parent,function,symbol,file");
  for (long i = 0; i < count; i++) {
    const char *name = all[i].name, *file = all[i].file;
    long low = all[i].low_ns, step = low / 16;
    fprintf(functions, "%s,%s,%s,%ld", name, name, file, line_of(i));
    put_cost(functions, &all[i]);
    fprintf(functions, all[i].counted_only ? ",,,," : ",%ld,%ld,%ld,%ld", low, low + step,
            low + 3 * step, low + 4 * step - 1);
    end_with_balances(functions, &all[i], rank);
    if (all[i].counted_only)
      continue;
    put_chain(callpaths, all, i);
    put_cost(callpaths, &all[i]);
    /* Ids start at 1, and a precision of 0 prints the root's parent, 0, as nothing. */
    fprintf(callpaths, ",%ld,%.0ld,%s,%s,%s", i + 1, i ? caller_of(i) + 1 : 0, name, name, file);
    end_with_balances(callpaths, &all[i], rank);
  }
  finish(functions);
  finish(callpaths);
}

static void write_details(const char *directory, const struct function *all, long count) {
  FILE *sites = create(directory, "sites.csv",
                       "function,symbol,kind,file,line,thread,thread_name,calls,%s,function_file");
  FILE *buckets = create(directory, "histograms.csv", "function,symbol,file,low_ns,high_ns,count");
  for (long i = 0; i < count; i++) {
    const char *name = all[i].name, *file = all[i].file;
    for (long thread = 0; thread < threads; thread++) {
      struct function share = threads > 1 ? share_of(all[i], thread) : all[i];
      fprintf(sites, "%s,%s,body,%s,%ld,%ld,app", name, name, file, line_of(i), thread);
      put_cost(sites, &share);
      fprintf(sites, ",%s\n", file);
    }
    for (long bucket = 0; bucket < buckets_each && !all[i].counted_only; bucket++) {
      long step = (all[i].low_ns << bucket / 16) / 16, low = (16 + bucket % 16) * step;
      fprintf(buckets, "%s,%s,%s,%ld,%ld,%ld\n", name, name, file, low, low + step,
              all[i].calls / buckets_each);
    }
  }
  finish(sites);
  finish(buckets);
}

/* `name` is in a rank's directory. */
static void share_file(const char *folder, long from, long to, const char *name) {
  char paths[2][4200];
  for (int i = 0; i < 2; i++)
    snprintf(paths[i], sizeof paths[i], "%s/app-rank%ld/%s", folder, i ? to : from, name);
  if (link(paths[0], paths[1]) != 0)
    fail(paths[1]);
}

/* Pairs of a callee and its caller, in the order of return. */
static void write_trace(const char *directory, const struct function *all, long count, long calls) {
  FILE *file =
      create(directory, "trace-0.csv", "timestamp_ns,function,depth," MEASURES ",return_ns");
  for (long call = 0; call < calls; call++) {
    long depth = call % 2 == 0;
    long start = START_NS + call / 2 * 1000 + depth * 100, duration = depth ? 600 : 900;
    fprintf(file, "%ld,%s,%ld", start, all[call % count].name, depth);
    put_measures(file, duration);
    fprintf(file, ",%ld\n", start + duration + 20);
  }
  finish(file);
}

static void write_facts(const char *directory, long rank, long elapsed_ns) {
  FILE *file = create(directory, "run.csv", "key,value");
  fprintf(file,
          "format,1\ncommand,./app\nhost,node\npid,%ld\nrank,%ld\nstart_ns,%ld\nelapsed_ns,%ld\n"
          "timer_hz,3000000000\nthreads,%ld\nevents,\"PAPI_BR_CN,PAPI_L2_DCM\"\ncompensated,yes\n"
          "probe_inner:time_ns,10.0\nprobe_outer:time_ns,15.0\nended,exit 0\n",
          1000 + rank, rank, START_NS, elapsed_ns, threads);
  finish(file);
}

static void make_directory(const char *path) {
  if (mkdir(path, 0777) != 0 && errno != EEXIST)
    fail(path);
}

int main(int argc, char **argv) {
  long count = argc == 5 || argc == 6 ? strtol(argv[2], NULL, 10) : 0;
  if (count <= 0) {
    fputs("usage: synthetic-results DIRECTORY FUNCTIONS RANKS TRACED_CALLS [THREADS]\n", stderr);
    return 2;
  }
  long ranks = strtol(argv[3], NULL, 10), traced_calls = strtol(argv[4], NULL, 10);
  threads = argc == 6 ? strtol(argv[5], NULL, 10) : 1;
  buckets_each = threads > 1 ? 32 : buckets_each;
  struct function *functions = calloc((size_t)count, sizeof *functions);
  if (!functions)
    fail("calloc");
  make_directory(argv[1]);
  for (long rank = 0; rank < ranks; rank++) {
    char directory[4096];
    snprintf(directory, sizeof directory, "%s/app-rank%ld", argv[1], rank);
    make_directory(directory);
    invent(functions, count, rank);
    write_totals(directory, functions, count, rank);
    if (threads == 1 || rank < KINDS_OF_RANK) {
      write_details(directory, functions, count);
    } else {
      share_file(argv[1], rank % KINDS_OF_RANK, rank, "sites.csv");
      share_file(argv[1], rank % KINDS_OF_RANK, rank, "histograms.csv");
    }
    if (traced_calls > 0)
      write_trace(directory, functions, count, traced_calls);
    write_facts(directory, rank, functions[0].time_ns);
  }
  free(functions);
  return 0;
}
