/* Finds a result's rows by what identifies them, adding those that are new. Text is copied. */
#ifndef PAPIINSTR_CLI_RESULT_STORE_H
#define PAPIINSTR_CLI_RESULT_STORE_H

#include "cli/result/result.h"

struct result *result_new(void);
struct pi_arena *store_arena(const struct result *result);
/* Equal texts give the same pointer. */
const char *store_text(struct result *result, const char *text);

int store_measure(struct result *result, const char *name);
struct function *store_function(struct result *result, const char *name, const char *symbol,
                                const char *file);
struct bucket *store_bucket(struct result *result, struct function *function, int64_t low_ns);
struct callpath *store_callpath(struct result *result, struct callpath *parent,
                                struct function *function);
struct graph *store_graph(struct result *result, struct function *function, const char *hash);

/* `wanted` has everything but its cost, and its text comes from store_text. */
struct site *store_site(struct result *result, const struct site *wanted);
struct node *store_node(struct result *result, const struct node *wanted);
struct edge *store_edge(struct result *result, struct graph *graph, const struct edge *wanted);
struct path *store_path(struct result *result, const struct path *wanted);

#endif
