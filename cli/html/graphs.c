#include "cli/html/graphs.h"

#include "cli/base/message.h"
#include "cli/base/order.h"
#include "cli/html/columns.h"
#include "cli/html/layout.h"
#include "cli/result/parallel.h"
#include "cli/view/drawing.h"
#include "cli/view/places.h"

#define FINE_SECONDS 3
#define ROUGH_SECONDS 20
/* A graph with this many edges that never ran is also laid out without them. */
#define MANY_IDLE_EDGES 20

struct job {
  unsigned index;
  const struct graph *graph;
  struct outline outline;
};

/* One number for a file and a line, as page/source.js reads it. Adds to `files`, of char *. */
static json_object *new_place(GPtrArray *files, struct place place) {
  if (place.line <= 0 || place.line > INT32_MAX)
    return NULL;
  unsigned file = files->len;
  if (!g_ptr_array_find_with_equal_func(files, place.file, g_str_equal, &file))
    g_ptr_array_add(files, (char *)place.file);
  return new_figure((int64_t)file << 32 | place.line);
}

static void put_places(json_object *nodes, const struct job *job) {
  g_autoptr(GHashTable) places = places_of(job->graph);
  g_autoptr(GPtrArray) files = g_ptr_array_new();
  g_ptr_array_add(files, (char *)job->graph->function->file);
  json_object *starts = put_array(nodes, "place");
  json_object *all_covered = put_array(nodes, "covered");
  for (unsigned i = 0; i < job->outline.node_count; i++) {
    const struct node_places *node = places_of_node(places, job->outline.numbers[i]);
    push(starts, new_place(files, node->start));
    json_object *covered = push(all_covered, json_object_new_array());
    for (unsigned at = 0; at < node->covered->len; at++)
      push(covered, new_place(files, g_array_index(node->covered, struct place, at)));
  }
  json_object *names = put_array(nodes, "files");
  for (unsigned i = 0; i < files->len; i++)
    push_text(names, files->pdata[i]);
}

static json_object *new_nodes(const struct result *result, const struct job *job) {
  g_autoptr(GPtrArray) rows = g_ptr_array_copy(job->graph->nodes, NULL, NULL);
  g_ptr_array_set_size(rows, (gint)job->outline.node_count);
  json_object *nodes = json_object_new_object();
  json_object *numbers = put_array(nodes, "id");
  for (unsigned i = 0; i < job->outline.node_count; i++)
    push(numbers, new_figure(job->outline.numbers[i]));
  put(nodes, "kind", text_column(rows, offsetof(struct node, kind)));
  put_places(nodes, job);
  put(nodes, "count", figure_column(rows, offsetof(struct node, cost.count)));
  put(nodes, "measures", measure_columns(result, rows, offsetof(struct node, cost)));
  return nodes;
}

static json_object *new_edges(const struct outline *outline) {
  g_autoptr(GPtrArray) rows = g_ptr_array_new();
  json_object *edges = json_object_new_object();
  json_object *from = put_array(edges, "from");
  json_object *to = put_array(edges, "to");
  json_object *labels = put_array(edges, "label");
  for (unsigned i = 0; i < outline->link_count; i++) {
    push(from, new_figure(outline->links[i].from));
    push(to, new_figure(outline->links[i].to));
    push_text(labels, outline->links[i].row ? edge_label(outline->links[i].row) : "");
    g_ptr_array_add(rows, (struct edge *)outline->links[i].row);
  }
  put(edges, "kind", text_column(rows, offsetof(struct edge, kind)));
  put(edges, "count", figure_column(rows, offsetof(struct edge, cost.count)));
  return edges;
}

static json_object *new_paths(const struct result *result, const GPtrArray *rows) {
  json_object *paths = json_object_new_object();
  put(paths, "id", text_column(rows, offsetof(struct path, number)));
  put(paths, "start", text_column(rows, offsetof(struct path, start)));
  put(paths, "end", text_column(rows, offsetof(struct path, end)));
  put(paths, "nodes", text_column(rows, offsetof(struct path, nodes)));
  json_object *lines = put_array(paths, "lines");
  for (unsigned i = 0; i < rows->len; i++) {
    g_autofree char *text = path_lines(rows->pdata[i]);
    push_text(lines, text);
  }
  put(paths, "count", figure_column(rows, offsetof(struct path, cost.count)));
  put(paths, "measures", measure_columns(result, rows, offsetof(struct path, cost)));
  return paths;
}

static json_object *new_rows(const struct result *result, const struct job *job) {
  json_object *rows = json_object_new_object();
  put(rows, "nodes", new_nodes(result, job));
  put(rows, "edges", new_edges(&job->outline));
  put(rows, "paths", new_paths(result, job->graph->paths));
  return rows;
}

static double total_count(const GPtrArray *rows, size_t count_offset) {
  double total = 0;
  for (unsigned i = 0; i < rows->len; i++)
    total += (double)MAX(0, G_STRUCT_MEMBER(int64_t, rows->pdata[i], count_offset));
  return total;
}

/* How much ran in a function, by the first profile that it has. */
static double steps_of(const struct graph *graph) {
  if (graph->nodes->len > 0)
    return total_count(graph->nodes, offsetof(struct node, cost.count));
  if (graph->edges->len > 0)
    return total_count(graph->edges, offsetof(struct edge, cost.count));
  return total_count(graph->paths, offsetof(struct path, cost.count));
}

static json_object *new_summary(const struct job *job) {
  g_autofree char *name = graph_title(job->graph);
  json_object *summary = json_object_new_object();
  put_text(summary, "name", name);
  put(summary, "function", new_figure(job->graph->function->index));
  put(summary, "steps", new_real(steps_of(job->graph)));
  return summary;
}

static void append_layout(gpointer pointer, GString *output, void *rough) {
  const struct job *job = pointer;
  json_object *layout = lay_out(&job->outline, *(bool *)rough);
  if (layout)
    append_block(output, layout, "%s-%u", job->outline.only_ran ? "ran" : "layout", job->index);
}

static gint largest_first(gconstpointer first, gconstpointer second) {
  unsigned a = (*(struct job *const *)first)->outline.link_count;
  unsigned b = (*(struct job *const *)second)->outline.link_count;
  return DESCENDING(a, b);
}

static void append_layouts(GString *page, GPtrArray *jobs) {
  bool rough = false;
  struct work work = {"laying out graphs", FINE_SECONDS, append_layout, &rough};
  g_ptr_array_sort(jobs, largest_first);
  parallel_run(&work, jobs, page);
  rough = true;
  work.seconds = ROUGH_SECONDS;
  parallel_run(&work, jobs, page);
  for (unsigned i = 0; i < jobs->len; i++) {
    const struct job *job = jobs->pdata[i];
    say("Graphviz could not lay out the %u nodes of %s%s", job->outline.node_count,
        job->graph->function->label,
        job->outline.only_ran ? ", even with only those that ran" : "");
  }
}

static bool has_much_idle(const struct outline *outline) {
  unsigned idle = 0;
  for (unsigned i = 0; i < outline->link_count; i++)
    idle += !outline->links[i].ran;
  return idle >= MANY_IDLE_EDGES && idle < outline->link_count;
}

void append_graphs(GString *page, const struct result *result) {
  unsigned count = result->graphs->len;
  g_autofree struct job *jobs = g_new(struct job, 2 * (size_t)count);
  g_autoptr(GPtrArray) waiting = g_ptr_array_new();
  json_object *summaries = json_object_new_array();
  for (unsigned i = 0; i < count; i++) {
    progress_show("writing graphs", i, count);
    jobs[i] =
        (struct job){i, result->graphs->pdata[i], outline_of(result, result->graphs->pdata[i])};
    push(summaries, new_summary(&jobs[i]));
    append_block(page, new_rows(result, &jobs[i]), "graph-%u", i);
    g_ptr_array_add(waiting, &jobs[i]);
    if (has_much_idle(&jobs[i].outline)) {
      jobs[count + i] = jobs[i];
      jobs[count + i].outline.only_ran = true;
      g_ptr_array_add(waiting, &jobs[count + i]);
    }
  }
  progress_clear();
  append_block(page, summaries, "graphs");
  append_layouts(page, waiting);
  for (unsigned i = 0; i < count; i++)
    outline_clear(&jobs[i].outline);
}

void append_lines(GString *page, const struct result *result) {
  const GPtrArray *rows = result->lines;
  if (rows->len == 0)
    return;
  json_object *lines = json_object_new_object();
  put(lines, "function", function_column(rows, offsetof(struct source_line, function)));
  put(lines, "file", text_column(rows, offsetof(struct source_line, source_file)));
  put(lines, "line", figure_column(rows, offsetof(struct source_line, line)));
  put(lines, "measures", measure_columns(result, rows, offsetof(struct source_line, cost)));
  append_block(page, lines, "lines");
}
