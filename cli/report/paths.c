#include "cli/report/paths.h"

#include "cli/base/text.h"
#include "cli/report/sources.h"
#include "cli/view/places.h"

#include <string.h>

#define SOURCE_LINE_LIMIT 60

static char *graph_name(const struct graph *graph, const char *mark, const char *number) {
  const struct function *function = graph->function;
  if (function->graphs->next)
    return g_strdup_printf("%s %s%s of graph %s", function->label, mark, number, graph->hash);
  return g_strdup_printf("%s %s%s", function->label, mark, number);
}

static char *path_name(const struct line *line) {
  const struct path *path = line->item;
  return graph_name(path->graph, "#", path->number);
}

static char *route_of(const struct line *line) {
  return path_route(line->item);
}

static void print_source_line(int64_t number, const char *text) {
  g_autoptr(GString) line = g_string_new(NULL);
  g_string_printf(line, "%6" G_GINT64_FORMAT "  %s", number, text ? text : "");
  g_string_replace(line, "\t", "    ", 0);
  g_autofree char *printable = text_printable(line->str);
  g_autofree char *fitted = text_shorten(g_strchomp(printable), terminal_width());
  puts(fitted);
}

static void print_source(struct sources *sources, const struct line *line) {
  const struct path *path = line->item;
  g_autoptr(GArray) places = places_of_path(path);
  const struct place *steps = (struct place *)places->data;
  unsigned shown = MIN(places->len, SOURCE_LINE_LIMIT);
  bool has_text = false;
  for (unsigned i = 0; i < shown; i++)
    has_text |= sources_line(sources, steps[i]) != NULL;
  if (!has_text)
    return;
  g_autofree char *name = path_name(line);
  putchar('\n');
  terminal_line(STYLE_BOLD, "%s in %s", name, steps[0].file);
  for (unsigned i = 0; i < shown; i++) {
    if (i > 0 && strcmp(steps[i].file, steps[i - 1].file) != 0)
      terminal_line(STYLE_BOLD, "in %s", steps[i].file);
    print_source_line(steps[i].line, sources_line(sources, steps[i]));
  }
  if (shown < places->len)
    terminal_line(STYLE_FAINT, "   ... %u more lines; 'papiinstr html' shows all.",
                  places->len - shown);
}

bool view_paths(const struct result *result, const struct report_options *options) {
  static const struct listing_kind kind = {.title = "Paths",
                                           .count_heading = "count",
                                           .each_heading = "each",
                                           .detail_heading = "lines",
                                           .detail_need = NEED_ALWAYS,
                                           .detail = route_of,
                                           .name = path_name};
  struct listing listing = listing_new(result, options, &kind);
  for (unsigned i = 0; i < result->graphs->len; i++) {
    const struct graph *graph = result->graphs->pdata[i];
    for (unsigned j = 0; j < graph->paths->len; j++) {
      const struct path *path = graph->paths->pdata[j];
      listing_offer(&listing, graph->function, &path->cost, path);
    }
  }
  listing_keep_top(&listing);
  listing_print(&listing, "");
  struct sources sources = sources_new(result, options->source_directories);
  for (unsigned i = 0; i < MIN(listing.lines->len, options->sourced_paths); i++)
    print_source(&sources, &g_array_index(listing.lines, struct line, i));
  sources_clear(&sources);
  return listing_clear(&listing);
}

static char *node_name(const struct line *line) {
  const struct node *node = line->item;
  g_autofree char *number = g_strdup_printf(" %" G_GINT64_FORMAT, node->number);
  return graph_name(node->graph, node->kind, number);
}

static char *node_place(const struct line *line) {
  const struct node *node = line->item;
  return text_place(*node->source_file ? node->source_file : line->function->file, node->line);
}

bool view_nodes(const struct result *result, const struct report_options *options) {
  static const struct listing_kind kind = {.title = "Nodes",
                                           .count_heading = "count",
                                           .each_heading = "each",
                                           .detail_heading = "at",
                                           .detail_need = NEED_ALWAYS,
                                           .detail = node_place,
                                           .name = node_name};
  struct listing listing = listing_new(result, options, &kind);
  for (unsigned i = 0; i < result->graphs->len; i++) {
    const struct graph *graph = result->graphs->pdata[i];
    for (unsigned j = 0; j < graph->nodes->len; j++) {
      const struct node *node = graph->nodes->pdata[j];
      if (node->cost.count != 0)
        listing_offer(&listing, graph->function, &node->cost, node);
    }
  }
  listing_keep_top(&listing);
  return listing_finish(&listing, "");
}

struct placed_edge {
  const struct edge *edge;
  struct place from, to;
};

static char *edge_name(const struct line *line) {
  const struct placed_edge *placed = line->item;
  g_autofree char *ends = g_strdup_printf("%" G_GINT64_FORMAT " -> %" G_GINT64_FORMAT,
                                          placed->edge->from, placed->edge->to);
  return graph_name(placed->edge->graph, "", ends);
}

static char *edge_way(const struct line *line) {
  const struct placed_edge *placed = line->item;
  g_autofree char *from = text_place(placed->from.file, placed->from.line);
  g_autofree char *to = strcmp(placed->from.file, placed->to.file) == 0 && placed->to.line > 0
                            ? g_strdup_printf("%" G_GINT64_FORMAT, placed->to.line)
                            : text_place(placed->to.file, placed->to.line);
  const char *label = edge_label(placed->edge);
  return g_strdup_printf("%s -> %s%s%s", from, to, *label ? ", " : "", label);
}

bool view_edges(const struct result *result, const struct report_options *options) {
  static const struct listing_kind kind = {.title = "Edges",
                                           .count_heading = "count",
                                           .each_heading = "each",
                                           .detail_heading = "way",
                                           .detail_need = NEED_ALWAYS,
                                           .detail = edge_way,
                                           .name = edge_name};
  struct listing listing = listing_new(result, options, &kind);
  g_autoptr(GPtrArray) items = g_ptr_array_new_with_free_func(g_free);
  for (unsigned i = 0; i < result->graphs->len; i++) {
    const struct graph *graph = result->graphs->pdata[i];
    g_autoptr(GHashTable) places = places_of(graph);
    struct placed_edge *placed = g_new(struct placed_edge, graph->edges->len);
    g_ptr_array_add(items, placed);
    for (unsigned j = 0; j < graph->edges->len; j++) {
      const struct edge *edge = graph->edges->pdata[j];
      placed[j] = (struct placed_edge){edge, place_of_edge(places, edge),
                                       places_of_node(places, edge->to)->start};
      listing_offer(&listing, graph->function, &edge->cost, &placed[j]);
    }
  }
  listing_keep_top(&listing);
  return listing_finish(&listing, "");
}
