#include "cli/html/outline.h"

#include "cli/view/drawing.h"

/* Graphviz counts a graph's nodes, and its edges, from 1 in the order in which they were made. */
static unsigned position(void *object) {
  return AGSEQ(object) - 1;
}

struct outline outline_of(const struct result *result, const struct graph *graph) {
  Agraph_t *drawing = draw_control_flow(result, graph, -1);
  struct outline outline = {.node_count = agnnodes(drawing), .link_count = agnedges(drawing)};
  outline.numbers = g_new(int64_t, outline.node_count);
  outline.links = g_new(struct link, outline.link_count);
  for (Agnode_t *node = agfstnode(drawing); node; node = agnxtnode(drawing, node)) {
    outline.numbers[position(node)] = g_ascii_strtoll(agnameof(node) + 1, NULL, 10);
    for (Agedge_t *edge = agfstout(drawing, node); edge; edge = agnxtout(drawing, edge)) {
      const struct edge *row = graph->edges->len ? graph->edges->pdata[position(edge)] : NULL;
      outline.links[position(edge)] =
          (struct link){position(node), position(aghead(edge)), !row || row->cost.count > 0, row};
    }
  }
  agclose(drawing);
  return outline;
}

void outline_clear(struct outline *outline) {
  g_free(outline->numbers);
  g_free(outline->links);
}
