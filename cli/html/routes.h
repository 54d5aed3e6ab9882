/* Chooses the edges that Graphviz routes. Its work grows faster than the number of ranks that edges
 * cross, so the longest edges of a huge graph are left for the page to draw on demand. */
#ifndef PAPIINSTR_CLI_HTML_ROUTES_H
#define PAPIINSTR_CLI_HTML_ROUTES_H

#include "cli/html/outline.h"

enum route {
  UNROUTED,
  DOWNWARD,
  UPWARD, /* it closes a loop */
};

/* A route for each link; free it with g_free. One link into each node is always routed, and of the
 * rest the shortest, until `budget` ranks are crossed in all. */
enum route *choose_routes(const struct outline *outline, size_t budget);

#endif
