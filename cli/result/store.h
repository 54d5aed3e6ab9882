/* Finds a result's rows by what identifies them, adding those that are new. Text is copied. */
#ifndef PAPIINSTR_CLI_RESULT_STORE_H
#define PAPIINSTR_CLI_RESULT_STORE_H

#include "cli/result/result.h"

struct result *result_new(void);
void result_free(struct result *result);
struct pi_arena *store_arena(const struct result *result);
/* Equal texts give the same pointer. */
const char *store_text(struct result *result, const char *text);

int store_measure(struct result *result, const char *name);
/* Null if there is none. */
struct function *store_find_function(const struct result *result, const char *symbol,
                                     const char *file);
struct function *store_function(struct result *result, const struct pi_subject *subject);
struct pi_bucket_cells *store_bucket(struct result *result, struct pi_bucket_list *list,
                                     const struct pi_bucket_cells *wanted);
/* Adds the counts of `part`. */
void store_buckets(struct result *result, struct pi_bucket_list *list,
                   const struct pi_bucket_list *part);
/* An empty row among the function's slowest calls, by its time; null if the call is too fast. */
struct slow_call *store_slow_call(struct result *result, struct function *function,
                                  const struct pi_slow_call_cells *call);
struct callpath *store_callpath(struct result *result, struct callpath *parent,
                                struct function *function);
/* Null if there is none. */
struct callpath *store_find_callpath(const struct result *result, const struct callpath *parent,
                                     const struct function *function);
/* The root PI_UNMEASURED; null if there is none. */
struct callpath *store_find_unmeasured(const struct result *result);
struct graph *store_graph(struct result *result, struct function *function, const char *hash);

/* These serve the other files. `graph` is null unless their rows have one. */
GPtrArray *store_list(const struct result *result, enum pi_file_id file, const struct graph *graph);
/* The text of the keys in `cells` comes from store_text. A new row's cells are empty. */
void *store_row(struct result *result, enum pi_file_id file, struct function *function,
                struct graph *graph, const void *cells, bool *is_new);
/* Null if there is none. `cells` may be another result's. */
void *store_find_row(const struct result *result, enum pi_file_id file,
                     const struct function *function, const struct graph *graph, const void *cells);

#endif
