/* A control-flow graph as arrays: its nodes numbered from 0, whichever profiles it came from. */
#ifndef PAPIINSTR_CLI_HTML_OUTLINE_H
#define PAPIINSTR_CLI_HTML_OUTLINE_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* Not included, because Graphviz has a `struct path` of its own. */
struct result;
struct graph;
struct edge;

struct link {
  unsigned from, to;
  bool ran;
  const struct edge *row; /* null if only a path shows that it exists */
};

struct outline {
  unsigned node_count, link_count;
  int64_t *numbers; /* each node's number in the result. Those with a row come first, in order */
  struct link *links;
  bool only_ran; /* leave out the links that never ran, and the nodes that no other touches */
};

static inline bool is_left_out(const struct outline *outline, unsigned link) {
  return outline->only_ran && !outline->links[link].ran;
}

struct outline outline_of(const struct result *result, const struct graph *graph);
void outline_clear(struct outline *outline);

#endif
