/* Where a graph's nodes, edges and paths are in the source, whichever profiles it was built with.
 */
#ifndef PAPIINSTR_CLI_VIEW_PLACES_H
#define PAPIINSTR_CLI_VIEW_PLACES_H

#include "cli/result/result.h"

struct place {
  const char *file;
  int64_t line; /* 0 if unknown */
};

struct node_places {
  struct place start;
  GArray *covered; /* of struct place: each line that has some of the node's code */
};

/* Takes time in proportion to the graph. Free with g_hash_table_unref. */
GHashTable *places_of(const struct graph *graph);
/* Never null: a node that nothing is known of has no lines. */
const struct node_places *places_of_node(GHashTable *places, int64_t number);
/* Where an edge leaves: a branch from the last line of its node, which has the condition. */
struct place place_of_edge(GHashTable *places, const struct edge *edge);
/* An array of struct place: every line that the path runs, in order, without immediate repeats. */
GArray *places_of_path(const struct path *path);

/* For each function, by its index, an array of its struct source_line. Free with g_ptr_array_unref.
 */
GPtrArray *lines_by_function(const struct result *result);

/* The line of each step, with its file where that changes: "4 5 rules.y:12 13". Free with g_free.
 */
char *path_lines(const struct path *path);
/* The same, with how it starts and ends unless at the entry and the exit: "(loop) 4 5". */
char *path_route(const struct path *path);
/* "true", "case 3" and the like; empty where the edge is the only way on. */
const char *edge_label(const struct edge *edge);

#endif
