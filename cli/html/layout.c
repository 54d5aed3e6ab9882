#include "cli/html/layout.h"

#include "cli/html/routes.h"

#include <gvc.h>
#include <math.h>

/* In points. Nodes have one size and no label, so Graphviz measures no text. */
#define NODE_WIDTH 156
#define NODE_HEIGHT 34
#define MARGIN 16

/* Ranks crossed by edges, beyond one edge into each node. */
#define ROUTE_BUDGET 3000
/* From this many nodes and edges on, dot stops improving a layout early. */
#define LARGE_GRAPH 300

static void set_default(Agraph_t *graph, int kind, const char *name, const char *value) {
  agattr(graph, kind, (char *)name, (char *)value);
}

static void set_inches(Agraph_t *graph, int kind, const char *name, double points) {
  char text[G_ASCII_DTOSTR_BUF_SIZE];
  set_default(graph, kind, name, g_ascii_dtostr(text, sizeof text, points / POINTS_PER_INCH));
}

static Agraph_t *new_graph(bool large, bool rough) {
  Agraph_t *graph = agopen("flow", Agdirected, NULL);
  set_inches(graph, AGRAPH, "nodesep", 20);
  set_inches(graph, AGRAPH, "ranksep", 40); /* room for an edge's label */
  set_default(graph, AGRAPH, "splines", rough ? "line" : "spline");
  if (large) {
    set_default(graph, AGRAPH, "nslimit", rough ? "0.1" : "2");
    set_default(graph, AGRAPH, "nslimit1", "2");
    set_default(graph, AGRAPH, "mclimit", "0.25");
  }
  set_inches(graph, AGNODE, "width", NODE_WIDTH);
  set_inches(graph, AGNODE, "height", NODE_HEIGHT);
  set_default(graph, AGNODE, "shape", "box");
  set_default(graph, AGNODE, "fixedsize", "true");
  set_default(graph, AGNODE, "label", "");
  set_default(graph, AGEDGE, "arrowsize", "0.7");
  set_default(graph, AGEDGE, "dir", "forward");
  set_default(graph, AGEDGE, "weight", "1");
  return graph;
}

/* Null for a node that is left out. */
static Agnode_t **add_nodes(Agraph_t *graph, const struct outline *outline) {
  g_autofree bool *touched = g_new0(bool, outline->node_count);
  for (unsigned i = 0; i < outline->link_count; i++)
    if (!is_left_out(outline, i))
      touched[outline->links[i].from] = touched[outline->links[i].to] = true;
  Agnode_t **nodes = g_new0(Agnode_t *, outline->node_count);
  for (unsigned i = 0; i < outline->node_count; i++)
    if (touched[i] || !outline->only_ran)
      nodes[i] = agnode(graph, NULL, 1);
  return nodes;
}

/* A node profile alone has no edges. Its nodes go in one column, with the exit, node 1, last. */
static void stack_nodes(Agraph_t *graph, Agnode_t *const *nodes, unsigned count) {
  for (unsigned i = 2; i <= count && count > 2; i++)
    agedge(graph, nodes[i == 2 ? 0 : i - 1], nodes[i == count ? 1 : i], NULL, 1);
}

/* Dot keeps heavy edges short and straight, so the code that ran forms the spine. Loops are opened
 * here, as choose_routes assumed. */
static Agedge_t *add_edge(Agnode_t *const *nodes, const struct link *link, enum route route) {
  if (route == UNROUTED)
    return NULL;
  Agnode_t *upper = nodes[route == UPWARD ? link->to : link->from];
  Agnode_t *lower = nodes[route == UPWARD ? link->from : link->to];
  Agedge_t *edge = agedge(agraphof(upper), upper, lower, NULL, 1);
  if (route == UPWARD)
    agset(edge, "dir", "back");
  else if (link->ran)
    agset(edge, "weight", "4");
  return edge;
}

/* Graphviz's y grows upwards, and the page's downwards. */
static void push_point(json_object *array, Agraph_t *graph, pointf point) {
  push(array, json_object_new_int64(lround(point.x - GD_bb(graph).LL.x) + MARGIN));
  push(array, json_object_new_int64(lround(GD_bb(graph).UR.y - point.y) + MARGIN));
}

static json_object *new_curve(Agraph_t *graph, Agedge_t *edge, enum route route) {
  json_object *points = json_object_new_array();
  const bezier *curve = edge && ED_spl(edge) ? ED_spl(edge)->list : NULL;
  for (int i = 0; curve && i < (int)curve->size; i++)
    push_point(points, graph, curve->list[route == UPWARD ? (int)curve->size - 1 - i : i]);
  return points;
}

static void put_size(json_object *layout, const char *key, double width, double height) {
  json_object *size = put_array(layout, key);
  push(size, new_real(width));
  push(size, new_real(height));
}

static json_object *new_layout(Agraph_t *graph, const struct outline *outline,
                               Agnode_t *const *nodes, Agedge_t *const *edges,
                               const enum route *routes) {
  json_object *layout = json_object_new_object();
  boxf bounds = GD_bb(graph);
  put_size(layout, "size", bounds.UR.x - bounds.LL.x + 2 * MARGIN,
           bounds.UR.y - bounds.LL.y + 2 * MARGIN);
  put_size(layout, "nodeSize", NODE_WIDTH, NODE_HEIGHT);
  json_object *centres = put_array(layout, "nodes");
  for (unsigned i = 0; i < outline->node_count; i++) {
    json_object *centre = push(centres, json_object_new_array());
    if (nodes[i])
      push_point(centre, graph, ND_coord(nodes[i]));
  }
  json_object *curves = put_array(layout, "edges");
  for (unsigned i = 0; i < outline->link_count; i++)
    push(curves, new_curve(graph, edges[i], routes[i]));
  return layout;
}

json_object *lay_out(const struct outline *outline, bool rough) {
  static GVC_t *context;
  if (!context) {
    agseterr(AGMAX); /* its warnings mean nothing to a user */
    context = gvContext();
  }
  Agraph_t *graph = new_graph(outline->node_count + outline->link_count >= LARGE_GRAPH, rough);
  g_autofree enum route *routes = choose_routes(outline, rough ? 0 : ROUTE_BUDGET);
  g_autofree Agnode_t **nodes = add_nodes(graph, outline);
  g_autofree Agedge_t **edges = g_new(Agedge_t *, outline->link_count);
  if (outline->link_count == 0)
    stack_nodes(graph, nodes, outline->node_count);
  for (unsigned i = 0; i < outline->link_count; i++)
    edges[i] = add_edge(nodes, &outline->links[i], routes[i]);
  json_object *layout = NULL;
  if (gvLayout(context, graph, "dot") == 0) {
    layout = new_layout(graph, outline, nodes, edges, routes);
    gvFreeLayout(context, graph);
  }
  agclose(graph);
  return layout;
}
