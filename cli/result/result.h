/* Results in memory: one process's, or the sum of many. docs/results.md describes the files.
 *
 * Everything belongs to the result and lives until result_free. All text is valid UTF-8 and no
 * string is null unless it says so. Bad input ends the command with a message, so nothing here
 * returns an error. */
#ifndef PAPIINSTR_CLI_RESULT_RESULT_H
#define PAPIINSTR_CLI_RESULT_RESULT_H

#include "cli/result/cost.h"

#include <glib.h>

/* Each row begins with its cells, which common/results/schema.h lists. */

struct function {
  /* `processes` counts those whose functions.csv has it; if 0, it has only graphs or lines. `least`
   * and `most` are over processes, where one that never ran the function counts as 0, and are
   * filled only if result->processes > 1. `mean` is only for writing. */
  PI_CELLS(PI_FUNCTION_COLUMNS)
  const char *name, *symbol, *file;
  /* The name, or the signature, or with the file added, where another function has the same name.
   */
  const char *label;
  unsigned index;     /* in result->functions */
  bool folded;        /* it was timed in some processes only; see fold.h */
  bool has_inherited; /* the cost of such a callee */
  int64_t listed_at;  /* the loader's: result->processes when it last had a row */
  struct pi_bucket_list histogram;
  struct slow_call *slowest; /* slowest first; PI_MOST_SLOW_CALLS at most */
  unsigned slowest_count;
  struct graph *graphs; /* a list: one for each graph_hash */
  struct site *sites;   /* a list */
};

struct site {
  PI_CELLS(PI_SITE_COLUMNS)
  struct function *function;
  struct site *next; /* of the same function */
};

struct value {
  PI_CELLS(PI_VALUE_COLUMNS)
  struct function *function;
};

/* Its figures are under INCLUSIVE, and it has no count. */
struct slow_call {
  PI_CELLS(PI_SLOW_CALL_COLUMNS)
};

/* Calls of a function that was open already. store_find_function finds the caller, if it has a row.
 */
struct recursion {
  PI_CELLS(PI_RECURSION_COLUMNS)
  struct function *function;
};

/* The line's own figures are under INCLUSIVE, and it has no count. */
struct source_line {
  PI_CELLS(PI_LINE_COLUMNS)
  struct function *function;
};

/* Call paths can be thousands of calls deep: walk them with callpath_next, not by recursion. */
struct callpath {
  PI_CELLS(PI_CALLPATH_COLUMNS) /* `text` is only for writing */
  struct function *function;
  struct callpath *parent; /* null at a root */
  struct callpath *first_child, *next_sibling;
  unsigned depth; /* 0 at a root */
  unsigned index; /* in result->callpaths */
};

struct node {
  PI_CELLS(PI_NODE_COLUMNS)
  struct graph *graph;
};

struct edge {
  PI_CELLS(PI_EDGE_COLUMNS)
  struct graph *graph;
};

struct path {
  PI_CELLS(PI_PATH_COLUMNS)
  struct graph *graph;
};

struct code {
  PI_CELLS(PI_CODE_COLUMNS)
  struct graph *graph;
};

struct source {
  PI_CELLS(PI_SOURCE_COLUMNS)
};

/* Any of the arrays is empty if the function was built without that profile. */
struct graph {
  struct function *function;
  const char *hash;
  GPtrArray *nodes, *edges, *paths, *code; /* of the structs above, in file order */
  struct graph *next;                      /* of the same function */
};

struct fact {
  char *key, *value;
};

struct result {
  GPtrArray *measures;  /* of char *: time_ns, real_cycles, events. Indexes struct cost's figures */
  GPtrArray *functions; /* of struct function, in file order */
  GPtrArray *sites;     /* of struct site */
  GPtrArray *values;    /* of struct value */
  GPtrArray *recursions; /* of struct recursion */
  GPtrArray *lines;      /* of struct source_line */
  GPtrArray *callpaths;  /* of struct callpath, parents first */
  struct callpath *first_root;
  GPtrArray *graphs;  /* of struct graph */
  GPtrArray *sources; /* of struct source */
  GPtrArray *facts;   /* of struct fact: run.csv without its notes */
  GPtrArray *notes;   /* of char * */
  int64_t processes;
  int64_t ranks; /* a rank and its children are one; 0 outside MPI */
  bool sampled;  /* some figure has an error */
  unsigned has;  /* the pi_when bits of the rows and figures that it holds */
  struct store *store;
};

/* -1 if there is none. Letter case does not matter. */
int result_measure(const struct result *result, const char *name);
/* A value of run.csv, or "". In a sum, it is "mixed" where the processes differ. */
const char *result_fact(const struct result *result, const char *key);
/* Null if there is none. */
struct fact *result_find_fact(const struct result *result, const char *key);
void result_set_fact(struct result *result, const char *key, const char *value);
void result_add_note(struct result *result, const char *note);
/* The name that a thread of one process has in its sites, or "". */
const char *result_thread_name(const struct result *result, const char *thread);

/* What one call's probes add to a measure; `side` is "inner" or "outer". NaN if unknown. */
double result_probe_cost(const struct result *result, const char *side, const char *measure);
/* All the time that one call's probes take. NaN if unknown. */
double result_probe_ns(const struct result *result);

/* It ran, and has no figure but its calls. */
bool function_counted_only(const struct function *function);

/* The next row in depth-first order, from result->first_root on; null after the last. */
struct callpath *callpath_next(const struct callpath *callpath);

#endif
