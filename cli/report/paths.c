#include "cli/report/paths.h"

#include "cli/base/source.h"
#include "cli/base/text.h"

#include <string.h>

#define SOURCE_LINE_LIMIT 40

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

static char *path_route(const struct line *line) {
  const struct path *path = line->item;
  return text_route(path->start, path->lines, path->end);
}

static void print_source_line(guint64 number, const char *source) {
  g_autoptr(GString) line = g_string_new(NULL);
  g_string_printf(line, "%6" G_GUINT64_FORMAT "  %s", number, source);
  g_string_replace(line, "\t", "    ", 0);
  g_autofree char *printable = text_printable(line->str);
  g_autofree char *fitted = text_shorten(printable, terminal_width());
  puts(fitted);
}

static void print_source(const struct line *line) {
  const struct path *path = line->item;
  g_auto(GStrv) source = *path->lines ? source_lines(line->function->file) : NULL;
  if (!source)
    return;
  unsigned source_length = g_strv_length(source);
  g_autofree char *name = path_name(line);
  putchar('\n');
  terminal_line(STYLE_BOLD, "%s in %s", name, line->function->file);
  g_auto(GStrv) numbers = text_distinct_lines(path->lines);
  for (unsigned i = 0; numbers[i] && i <= SOURCE_LINE_LIMIT; i++) {
    guint64 number = g_ascii_strtoull(numbers[i], NULL, 10);
    if (i == SOURCE_LINE_LIMIT)
      puts("   ...");
    else if (number >= 1 && number <= source_length)
      print_source_line(number, source[number - 1]);
  }
}

bool view_paths(const struct result *result, const struct report_options *options) {
  static const struct listing_kind kind = {.title = "Paths",
                                           .count_heading = "count",
                                           .each_heading = "each",
                                           .detail_heading = "lines",
                                           .detail_need = NEED_ALWAYS,
                                           .detail = path_route,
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
  for (unsigned i = 0; i < MIN(listing.lines->len, options->sourced_paths); i++)
    print_source(&g_array_index(listing.lines, struct line, i));
  return listing_clear(&listing);
}

static char *node_name(const struct line *line) {
  const struct node *node = line->item;
  g_autofree char *number = g_strdup_printf(" %" G_GINT64_FORMAT, node->number);
  return graph_name(node->graph, node->kind, number);
}

static char *node_place(const struct line *line) {
  return text_place(line->function->file, ((const struct node *)line->item)->line);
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
