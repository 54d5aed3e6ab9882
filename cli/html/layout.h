/* Where a graph's nodes and edges go, by Graphviz's dot. */
#ifndef PAPIINSTR_CLI_HTML_LAYOUT_H
#define PAPIINSTR_CLI_HTML_LAYOUT_H

#include "cli/html/block.h"
#include "cli/html/outline.h"

/* The Layout of page/drawing.js, or null if Graphviz fails. It may also crash or take minutes, so
 * call this in a worker. A `rough` layout routes only a tree of the edges, with straight lines. */
json_object *lay_out(const struct outline *outline, bool rough);

#endif
