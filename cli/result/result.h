/* Results in memory: one process's, or the sum of many. docs/results.md describes the files.
 *
 * Everything belongs to the result and lives until result_free. All text is valid UTF-8 and no
 * string is null unless it says so. Bad input ends the command with a message, so nothing here
 * returns an error. */
#ifndef PAPIINSTR_CLI_RESULT_RESULT_H
#define PAPIINSTR_CLI_RESULT_RESULT_H

#include "cli/result/cost.h"

#include <glib.h>

#define RESULT_FORMAT 1

struct bucket {
  int64_t low_ns, high_ns, count;
};

struct function {
  const char *name, *symbol, *file;
  /* The name, or the signature, or with the file added, where another function has the same name.
   */
  const char *label;
  int64_t line;
  unsigned index; /* in result->functions */
  /* Processes whose functions.csv has it. If 0, it has only graphs and `cost` is empty. */
  int64_t processes;
  int64_t listed_at; /* the loader's: result->processes when a functions.csv last had it */
  struct cost cost;
  /* Over processes, where one that never ran the function counts as 0. Filled only if
   * result->processes > 1. */
  struct cost least, most;
  int64_t min_ns, p50_ns, p99_ns, max_ns; /* or MISSING */
  struct bucket *buckets;                 /* shortest first */
  unsigned bucket_count, bucket_capacity;
  struct graph *graphs; /* a list: one for each graph_hash */
  struct site *sites;   /* a list */
};

struct site {
  struct function *function;
  const char *kind, *file, *thread, *thread_name;
  int64_t line;
  struct cost cost;
  struct site *next; /* of the same function */
};

/* Chains can be thousands of calls deep: walk them with callpath_next, not by recursion. */
struct callpath {
  struct function *function;
  struct callpath *parent; /* null at a root */
  struct callpath *first_child, *next_sibling;
  unsigned depth; /* 0 at a root */
  unsigned index; /* in result->callpaths */
  struct cost cost;
};

struct node {
  struct graph *graph;
  int64_t number, line;
  const char *kind;
  struct cost cost;
};

struct edge {
  int64_t from, to, from_line, to_line;
  const char *kind;
  struct cost cost; /* only the count */
};

struct path {
  struct graph *graph;
  const char *number; /* or "other" */
  const char *start, *end;
  const char *nodes, *lines; /* space-separated */
  struct cost cost;
};

/* Any of the arrays is empty if the function was built without that profile. */
struct graph {
  struct function *function;
  const char *hash;
  GPtrArray *nodes, *edges, *paths; /* of struct node, edge and path, in file order */
  struct graph *next;               /* of the same function */
};

struct fact {
  char *key, *value;
};

struct result {
  GPtrArray *measures;  /* of char *: time_ns, real_cycles, events. Indexes struct cost's figures */
  GPtrArray *functions; /* of struct function, in file order */
  GPtrArray *sites;     /* of struct site */
  GPtrArray *callpaths; /* of struct callpath, parents first */
  struct callpath *first_root;
  GPtrArray *graphs; /* of struct graph */
  GPtrArray *facts;  /* of struct fact: run.csv without its notes */
  GPtrArray *notes;  /* of char * */
  int64_t processes;
  bool sampled; /* some figure has an error */
  struct store *store;
};

/* Which files to read besides run.csv and functions.csv. Without LOAD_HISTOGRAMS, a sum of several
 * directories has no percentiles. */
enum load_parts {
  LOAD_SITES = 1,
  LOAD_CALLPATHS = 2,
  LOAD_HISTOGRAMS = 4,
  LOAD_GRAPHS = 8,
  LOAD_ALL = 15,
};

/* The result directories that `paths` name, each once: an array of char *, never empty. A path is a
 * result or a directory of results. No paths means the newest run under PAPIINSTR_DIR. */
GPtrArray *result_find(char *const *paths, size_t path_count);

/* The sum of `directories`, an array of char *. Memory grows with the distinct rows only. */
struct result *result_load(const GPtrArray *directories, unsigned parts);
/* As with LOAD_ALL, on several processors if there are many directories. */
struct result *result_load_in_parallel(const GPtrArray *directories);
struct result *result_load_one(const char *directory, unsigned parts);
/* Takes from `directory`, a repeat of the same run, the measures that `result` lacks. Counts, times
 * and histograms stay. Returns how many rows ran a different number of times in the repeat. */
size_t result_join(struct result *result, const char *directory);
void result_free(struct result *result);

/* Writes the files, traces aside, into `directory`, which exists; run.csv last. A file of the same
 * name is replaced. */
void result_write(const struct result *result, const char *directory);

/* -1 if there is none. Letter case does not matter. */
int result_measure(const struct result *result, const char *name);
/* A value of run.csv, or "". In a sum, it is "mixed" where the processes differ. */
const char *result_fact(const struct result *result, const char *key);
void result_set_fact(struct result *result, const char *key, const char *value);
void result_add_note(struct result *result, const char *note);
/* What one call's probes add to a measure; `side` is "inner" or "outer". NaN if unknown. */
double result_probe_cost(const struct result *result, const char *side, const char *measure);
/* All the time that one call's probes take. NaN if unknown. */
double result_probe_ns(const struct result *result);
/* An average call's inclusive time without its own probes. NaN if it has no time or no calls. */
double function_call_ns(const struct result *result, const struct function *function);
/* Whether an average call is shorter than its own probes, so that its time cannot be trusted. */
bool function_too_short(const struct result *result, const struct function *function);

/* The next row in depth-first order, from result->first_root on; null after the last. */
struct callpath *callpath_next(const struct callpath *callpath);

#endif
