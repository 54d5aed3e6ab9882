#include "cli/view/drawing.h"

#include "cli/base/text.h"
#include "cli/view/calls.h"
#include "cli/view/counted.h"
#include "cli/view/measure.h"
#include "cli/view/places.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

__attribute__((format(printf, 3, 4))) static void set(void *object, const char *attribute,
                                                      const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *value = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  agsafeset(object, (char *)attribute, value, "");
}

/* Graphviz reads backslashes and entities in a label, and nothing longer than 16 kB. */
static char *as_label(const char *text) {
  g_autofree char *printable = text_printable(text);
  g_autofree char *shortened = text_shorten(printable, 200);
  GString *label = g_string_new(shortened);
  g_string_replace(label, "\\", "\\\\", 0);
  g_string_replace(label, "&", "&amp;", 0);
  return g_string_free(label, FALSE);
}

static void set_title(Agraph_t *drawing, const char *title) {
  g_autofree char *label = as_label(title);
  set(drawing, "label", "%s", label);
}

static Agraph_t *new_drawing(const char *name) {
  Agraph_t *drawing = agopen((char *)name, Agdirected, NULL);
  set(drawing, "labelloc", "t");
  for (int kind = AGRAPH; kind <= AGEDGE; kind++)
    agattr(drawing, kind, "fontname", "Helvetica");
  agattr(drawing, AGNODE, "shape", "box");
  agattr(drawing, AGNODE, "style", "filled");
  agattr(drawing, AGNODE, "fillcolor", "white");
  agattr(drawing, AGEDGE, "fontsize", "11");
  return drawing;
}

/* Keeps the names in one cluster apart from those in the others. */
static const char *prefix_of(Agraph_t *drawing) {
  return drawing == agroot(drawing) ? "" : agnameof(drawing);
}

static Agnode_t *node_of(Agraph_t *drawing, int64_t number) {
  g_autofree char *name = g_strdup_printf("%sn%" PRId64, prefix_of(drawing), number);
  Agnode_t *node = agnode(drawing, name, 1);
  set(node, "id", "%s", name);
  return node;
}

static int64_t weight(const struct cost *cost, int measure) {
  return measure < 0 ? cost->count : cost_value(cost, measure, SELF);
}

static double share(int64_t value, int64_t largest) {
  return value > 0 ? (double)value / (double)largest : 0;
}

/* From white to an orange on which black text can still be read. */
static void describe(Agnode_t *node, const struct result *result, const char *heading,
                     const struct cost *cost, int measure, int64_t largest) {
  g_autofree char *count = text_count(value_as_real(cost->count));
  g_autofree char *escaped = as_label(heading);
  g_autoptr(GString) label = g_string_new(escaped);
  if (cost->count != MISSING)
    g_string_append_printf(label, "\\n%s x", count);
  if (cost_value(cost, measure, SELF) != MISSING) {
    const char *name = result->measures->pdata[measure];
    g_autofree char *figure = text_figure(name, (double)cost_value(cost, measure, SELF));
    g_autofree char *unit = as_label(strcmp(name, TIME) == 0 ? "" : name);
    g_string_append_printf(label, "\\n%s%s%s", figure, *unit ? " " : "", unit);
  }
  set(node, "label", "%s", label->str);
  double heat = share(weight(cost, measure), largest);
  set(node, "fillcolor", "#ff%02lx%02lx", lround(255 - 130 * heat), lround(255 - 200 * heat));
  if (cost->count == 0)
    set(node, "style", "filled,dashed");
}

static Agedge_t *draw_edge(Agraph_t *drawing, int64_t from, int64_t to, const char *way,
                           int64_t count, int64_t largest) {
  Agedge_t *edge = agedge(drawing, node_of(drawing, from), node_of(drawing, to), NULL, 1);
  g_autofree char *label = as_label(way);
  g_autofree char *times = text_count(value_as_real(count));
  set(edge, "id", "%se%" PRId64 "-%" PRId64, prefix_of(drawing), from, to);
  set(edge, "label", "%s%s%s %s", *label ? " " : "", label, *label ? "\\n" : "", times);
  set(edge, "penwidth", "%.2f", 1 + 3 * share(count, largest));
  if (count == 0)
    set(edge, "style", "dashed");
  return edge;
}

static int64_t heaviest_node(const struct graph *graph, int measure) {
  int64_t largest = MISSING;
  for (unsigned i = 0; i < graph->nodes->len; i++)
    largest = MAX(largest, weight(&((struct node *)graph->nodes->pdata[i])->cost, measure));
  return largest;
}

static void draw_nodes(Agraph_t *drawing, const struct result *result, const struct graph *graph,
                       int measure) {
  if (heaviest_node(graph, measure) == MISSING)
    measure = -1;
  int64_t largest = heaviest_node(graph, measure);
  for (unsigned i = 0; i < graph->nodes->len; i++) {
    const struct node *node = graph->nodes->pdata[i];
    g_autoptr(GString) heading = g_string_new(NULL);
    g_string_printf(heading, "%s %" PRId64, node->kind, node->number);
    g_autofree char *place = text_place(node->source_file, node->line);
    if (*node->source_file && strcmp(node->source_file, graph->function->file) != 0)
      g_string_append_printf(heading, ", %s", place);
    else if (node->line > 0)
      g_string_append_printf(heading, ", line %" PRId64, node->line);
    Agnode_t *drawn = node_of(drawing, node->number);
    describe(drawn, result, heading->str, &node->cost, measure, largest);
    if (strcmp(node->kind, "loop") == 0)
      set(drawn, "peripheries", "2");
    else if (strcmp(node->kind, "block") != 0)
      set(drawn, "shape", "ellipse");
  }
}

static void draw_edges(Agraph_t *drawing, const struct graph *graph) {
  int64_t largest = 0;
  for (unsigned i = 0; i < graph->edges->len; i++)
    largest = MAX(largest, ((struct edge *)graph->edges->pdata[i])->cost.count);
  for (unsigned i = 0; i < graph->edges->len; i++) {
    const struct edge *edge = graph->edges->pdata[i];
    g_autofree char *kind = as_label(edge->kind);
    set(draw_edge(drawing, edge->from, edge->to, edge_label(edge), edge->cost.count, largest),
        "tooltip", "%s", kind);
  }
}

/* Paths do not say how often a back edge ran, so these edges have no counts. */
static void draw_path_edges(Agraph_t *drawing, const struct path *path) {
  g_auto(GStrv) numbers = g_strsplit(path->nodes, " ", -1);
  for (char **number = numbers; number[0] && number[1]; number++) {
    int64_t from = g_ascii_strtoll(number[0], NULL, 10);
    int64_t to = g_ascii_strtoll(number[1], NULL, 10);
    if (!agedge(drawing, node_of(drawing, from), node_of(drawing, to), NULL, 0))
      set(draw_edge(drawing, from, to, "", MISSING, 0), "label", "%s", "");
  }
}

char *graph_title(const struct graph *graph) {
  const struct function *function = graph->function;
  return function->graphs->next ? g_strdup_printf("%s, graph %s", function->label, graph->hash)
                                : g_strdup(function->label);
}

static void draw_function(Agraph_t *drawing, const struct result *result, const struct graph *graph,
                          int measure) {
  g_autofree char *title = graph_title(graph);
  set_title(drawing, title);
  draw_nodes(drawing, result, graph, measure);
  draw_edges(drawing, graph);
  for (unsigned i = 0; i < graph->paths->len && graph->edges->len == 0; i++)
    draw_path_edges(drawing, graph->paths->pdata[i]);
}

Agraph_t *draw_control_flow(const struct result *result, const struct graph *graph, int measure) {
  Agraph_t *drawing = new_drawing("control_flow");
  draw_function(drawing, result, graph, measure);
  return drawing;
}

Agraph_t *draw_control_flows(const struct result *result, const GPtrArray *graphs, int measure) {
  Agraph_t *drawing = new_drawing("control_flow");
  for (unsigned i = 0; i < graphs->len; i++) {
    g_autofree char *name = g_strdup_printf("cluster%u", i);
    draw_function(agsubg(drawing, name, 1), result, graphs->pdata[i], measure);
  }
  return drawing;
}

Agraph_t *draw_call_graph(const struct result *result, int measure) {
  say_what_is_left_out(result, measure);
  Agraph_t *drawing = new_drawing("calls");
  set_title(drawing, result_fact(result, "command"));
  int64_t largest = 0;
  for (unsigned i = 0; i < result->functions->len; i++)
    largest =
        MAX(largest, weight(&((struct function *)result->functions->pdata[i])->cost, measure));
  for (unsigned i = 0; i < result->functions->len; i++) {
    const struct function *function = result->functions->pdata[i];
    if (function->processes > 0 && !has_no_place(function, measure))
      describe(node_of(drawing, i), result, function->label, &function->cost, measure, largest);
  }
  g_autoptr(GArray) calls = calls_of(result);
  largest = 0;
  for (unsigned i = 0; i < calls->len; i++)
    largest = MAX(largest, g_array_index(calls, struct call, i).cost.count);
  for (unsigned i = 0; i < calls->len; i++) {
    const struct call *call = &g_array_index(calls, struct call, i);
    if (call->caller)
      draw_edge(drawing, call->caller->index, call->callee->index, "", call->cost.count, largest);
  }
  return drawing;
}
