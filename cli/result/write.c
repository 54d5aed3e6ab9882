/* Writes a result in the runtime's own formats. */
#include "cli/base/message.h"
#include "cli/result/columns.h"
#include "cli/result/facts.h"

#include <csv.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

/* A longer chain keeps its end, so that the file does not grow with the square of the depth. */
#define CALLPATH_TEXT_LIMIT 4096

struct written_file {
  const char *name;
  struct sheet_extent extent;
};

struct writer {
  const struct result *result;
  const char *directory;
  GArray *written; /* of struct written_file */
  FILE *file;
  int64_t rows;
  bool in_row;
};

static void start_cell(struct writer *writer) {
  if (writer->in_row)
    putc(',', writer->file);
  writer->in_row = true;
}

static void end_row(struct writer *writer) {
  putc('\n', writer->file);
  writer->in_row = false;
  writer->rows++;
}

static void put_text(struct writer *writer, const char *text) {
  bool formula = *text && strchr("=+-@\t\r'", *text);
  g_autofree char *cell = g_strconcat(formula ? "'" : "", text, NULL);
  start_cell(writer);
  if (strpbrk(cell, ",\"\r\n\t") || *cell == ' ' || g_str_has_suffix(cell, " "))
    csv_fwrite(writer->file, cell, strlen(cell));
  else
    fputs(cell, writer->file);
}

static void put_number(struct writer *writer, int64_t number) {
  start_cell(writer);
  if (number != MISSING)
    fprintf(writer->file, "%" PRId64, number);
}

static void put_line(struct writer *writer, int64_t line) {
  put_number(writer, line > 0 ? line : MISSING);
}

/* `names` is comma-separated already. */
static void put_names(struct writer *writer, const char *names) {
  start_cell(writer);
  fputs(names, writer->file);
}

static void put_measure_names(struct writer *writer, const char *prefix) {
  const GPtrArray *measures = writer->result->measures;
  for (enum scope scope = INCLUSIVE; scope < SCOPE_COUNT; scope++)
    for (unsigned measure = 0; measure < measures->len; measure++) {
      g_autofree char *name = column_name(prefix, scope, measures->pdata[measure]);
      put_text(writer, name);
    }
}

static void put_cost_names(struct writer *writer, const char *names) {
  put_names(writer, names);
  put_measure_names(writer, "");
  if (writer->result->sampled)
    put_measure_names(writer, "error_");
}

static int64_t divided(int64_t value, int64_t divisor) {
  return value == MISSING ? MISSING : value / divisor + (value % divisor > (divisor - 1) / 2);
}

static void put_values(struct writer *writer, const struct cost *cost, int64_t divisor) {
  put_number(writer, divided(cost->count, divisor));
  for (enum scope scope = INCLUSIVE; scope < SCOPE_COUNT; scope++)
    for (unsigned measure = 0; measure < writer->result->measures->len; measure++)
      put_number(writer, divided(cost_value(cost, (int)measure, scope), divisor));
}

static void put_cost(struct writer *writer, const struct cost *cost) {
  put_values(writer, cost, 1);
  for (enum scope scope = INCLUSIVE; scope < SCOPE_COUNT && writer->result->sampled; scope++)
    for (int measure = 0; measure < (int)writer->result->measures->len; measure++) {
      bool known = cost_value(cost, measure, scope) != MISSING;
      put_number(writer, known ? llround(cost_error(cost, measure, scope)) : MISSING);
    }
}

static void put_function(struct writer *writer, const struct function *function) {
  put_text(writer, function->name);
  put_text(writer, function->symbol);
  put_text(writer, function->file);
}

static void put_spread_names(struct writer *writer) {
  const char *const prefixes[] = {"rank_min_", "rank_mean_", "rank_max_"};
  put_names(writer, "ranks");
  for (size_t i = 0; i < G_N_ELEMENTS(prefixes); i++) {
    g_autofree char *calls = g_strconcat(prefixes[i], "calls", NULL);
    put_names(writer, calls);
    put_measure_names(writer, prefixes[i]);
  }
}

static void put_function_row(struct writer *writer, const struct function *function) {
  put_function(writer, function);
  put_line(writer, function->line);
  put_cost(writer, &function->cost);
  put_number(writer, function->min_ns);
  put_number(writer, function->p50_ns);
  put_number(writer, function->p99_ns);
  put_number(writer, function->max_ns);
  if (writer->result->processes > 1) {
    put_number(writer, function->processes);
    put_values(writer, &function->least, 1);
    put_values(writer, &function->cost, writer->result->processes);
    put_values(writer, &function->most, 1);
  }
  end_row(writer);
}

static int costliest_first(gconstpointer first, gconstpointer second, gpointer time) {
  const struct cost *a = &(*(struct function *const *)first)->cost;
  const struct cost *b = &(*(struct function *const *)second)->cost;
  int64_t a_time = cost_value(a, *(int *)time, INCLUSIVE);
  int64_t b_time = cost_value(b, *(int *)time, INCLUSIVE);
  if (a_time != b_time)
    return a_time < b_time ? 1 : -1;
  return (a->count < b->count) - (a->count > b->count);
}

static void write_functions(struct writer *writer) {
  put_cost_names(writer, "function,symbol,file,line,calls");
  put_names(writer, "min_ns,p50_ns,p99_ns,max_ns");
  if (writer->result->processes > 1)
    put_spread_names(writer);
  end_row(writer);
  g_autoptr(GPtrArray) functions = g_ptr_array_copy(writer->result->functions, NULL, NULL);
  int time = result_measure(writer->result, "time_ns");
  g_ptr_array_sort_with_data(functions, costliest_first, &time);
  for (unsigned i = 0; i < functions->len; i++)
    if (((struct function *)functions->pdata[i])->processes > 0)
      put_function_row(writer, functions->pdata[i]);
}

static void write_sites(struct writer *writer) {
  put_cost_names(writer, "function,symbol,kind,file,line,thread,thread_name,calls");
  put_names(writer, "function_file");
  end_row(writer);
  for (unsigned i = 0; i < writer->result->sites->len; i++) {
    const struct site *site = writer->result->sites->pdata[i];
    put_text(writer, site->function->name);
    put_text(writer, site->function->symbol);
    put_text(writer, site->kind);
    put_text(writer, site->file);
    put_line(writer, site->line);
    put_text(writer, site->thread);
    put_text(writer, site->thread_name);
    put_cost(writer, &site->cost);
    put_text(writer, site->function->file);
    end_row(writer);
  }
}

static char *callpath_text(const struct callpath *callpath) {
  GString *text = g_string_new(callpath->function->name);
  for (callpath = callpath->parent; callpath; callpath = callpath->parent) {
    g_string_prepend_c(text, ';');
    if (text->len > CALLPATH_TEXT_LIMIT)
      return g_string_free(g_string_prepend(text, "..."), FALSE);
    g_string_prepend(text, callpath->function->name);
  }
  return g_string_free(text, FALSE);
}

static void write_callpaths(struct writer *writer) {
  put_cost_names(writer, "callpath,calls");
  put_names(writer, "id,parent,function,symbol,file");
  end_row(writer);
  for (struct callpath *row = writer->result->first_root; row; row = callpath_next(row)) {
    g_autofree char *text = callpath_text(row);
    put_text(writer, text);
    put_cost(writer, &row->cost);
    put_number(writer, row->index);
    put_number(writer, row->parent ? (int64_t)row->parent->index : MISSING);
    put_function(writer, row->function);
    end_row(writer);
  }
}

static void write_histograms(struct writer *writer) {
  put_names(writer, "function,symbol,file,low_ns,high_ns,count");
  end_row(writer);
  for (unsigned i = 0; i < writer->result->functions->len; i++) {
    const struct function *function = writer->result->functions->pdata[i];
    for (unsigned j = 0; j < function->bucket_count; j++) {
      put_function(writer, function);
      put_number(writer, function->buckets[j].low_ns);
      put_number(writer, function->buckets[j].high_ns);
      put_number(writer, function->buckets[j].count);
      end_row(writer);
    }
  }
}

static void put_node(struct writer *writer, const void *row) {
  const struct node *node = row;
  put_number(writer, node->number);
  put_text(writer, node->kind);
  put_line(writer, node->line);
  put_cost(writer, &node->cost);
}

static void put_edge(struct writer *writer, const void *row) {
  const struct edge *edge = row;
  put_number(writer, edge->from);
  put_number(writer, edge->to);
  put_text(writer, edge->kind);
  put_number(writer, edge->cost.count);
  put_line(writer, edge->from_line);
  put_line(writer, edge->to_line);
}

static void put_path(struct writer *writer, const void *row) {
  const struct path *path = row;
  const char *const texts[] = {path->number, path->start, path->end, path->nodes, path->lines};
  for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
    put_text(writer, texts[i]);
  put_cost(writer, &path->cost);
}

/* `member` is the offset in struct graph of the array of rows. */
static const GPtrArray *graph_rows(const struct result *result, unsigned graph, size_t member) {
  return G_STRUCT_MEMBER(GPtrArray *, result->graphs->pdata[graph], member);
}

static bool has_graph_rows(const struct result *result, size_t member) {
  for (unsigned i = 0; i < result->graphs->len; i++)
    if (graph_rows(result, i, member)->len > 0)
      return true;
  return false;
}

static void put_graph_rows(struct writer *writer, size_t member,
                           void (*put_row)(struct writer *, const void *)) {
  end_row(writer);
  for (unsigned i = 0; i < writer->result->graphs->len; i++) {
    const struct graph *graph = writer->result->graphs->pdata[i];
    const GPtrArray *rows = graph_rows(writer->result, i, member);
    for (unsigned j = 0; j < rows->len; j++) {
      put_function(writer, graph->function);
      put_text(writer, graph->hash);
      put_row(writer, rows->pdata[j]);
      end_row(writer);
    }
  }
}

static void write_nodes(struct writer *writer) {
  put_cost_names(writer, "function,symbol,file,graph_hash,node,kind,line,count");
  put_graph_rows(writer, offsetof(struct graph, nodes), put_node);
}

static void write_edges(struct writer *writer) {
  put_names(writer, "function,symbol,file,graph_hash,from,to,kind,count,from_line,to_line");
  put_graph_rows(writer, offsetof(struct graph, edges), put_edge);
}

static void write_paths(struct writer *writer) {
  put_cost_names(writer, "function,symbol,file,graph_hash,path,start,end,nodes,lines,count");
  put_graph_rows(writer, offsetof(struct graph, paths), put_path);
}

static void put_fact(struct writer *writer, const char *key, const char *value) {
  put_text(writer, key);
  put_text(writer, value);
  end_row(writer);
}

static void put_extent(struct writer *writer, const char *prefix, const char *name, int64_t size) {
  g_autofree char *key = g_strconcat(prefix, name, NULL);
  put_text(writer, key);
  put_number(writer, size);
  end_row(writer);
}

static void write_facts(struct writer *writer) {
  put_fact(writer, "key", "value");
  for (unsigned i = 0; i < writer->result->facts->len; i++) {
    const struct fact *fact = writer->result->facts->pdata[i];
    if (g_ascii_strcasecmp(fact->key, "ended") != 0)
      put_fact(writer, fact->key, fact->value);
  }
  for (unsigned i = 0; i < writer->written->len; i++) {
    const struct written_file *file = &g_array_index(writer->written, struct written_file, i);
    put_extent(writer, ROWS_PREFIX, file->name, file->extent.rows);
    put_extent(writer, BYTES_PREFIX, file->name, file->extent.bytes);
  }
  put_fact(writer, "ended", result_fact(writer->result, "ended"));
  for (unsigned i = 0; i < writer->result->notes->len; i++) {
    g_autofree char *key = g_strdup_printf("note:%u", i + 1);
    put_fact(writer, key, writer->result->notes->pdata[i]);
  }
}

static void write_file(struct writer *writer, const char *name,
                       void (*write_rows)(struct writer *)) {
  g_autofree char *path = g_build_filename(writer->directory, name, NULL);
  g_autofree char *unfinished = g_strconcat(path, ".part", NULL);
  writer->rows = 0;
  writer->file = fopen(unfinished, "we");
  if (!writer->file)
    die("cannot write %s: %s", path, strerror(errno));
  write_rows(writer);
  struct written_file file = {name, {.rows = writer->rows - 1, .bytes = ftello(writer->file)}};
  g_array_append_val(writer->written, file);
  bool failed = ferror(writer->file);
  if (fclose(writer->file) != 0 || failed || rename(unfinished, path) != 0) {
    int cause = errno;
    remove(unfinished);
    die("cannot write %s: %s", path, strerror(cause));
  }
}

void result_write(const struct result *result, const char *directory) {
  g_autoptr(GArray) written = g_array_new(FALSE, FALSE, sizeof(struct written_file));
  struct writer writer = {.result = result, .directory = directory, .written = written};
  write_file(&writer, "functions.csv", write_functions);
  write_file(&writer, "sites.csv", write_sites);
  write_file(&writer, "callpaths.csv", write_callpaths);
  write_file(&writer, "histograms.csv", write_histograms);
  if (has_graph_rows(result, offsetof(struct graph, nodes)))
    write_file(&writer, "nodes.csv", write_nodes);
  if (has_graph_rows(result, offsetof(struct graph, edges)))
    write_file(&writer, "edges.csv", write_edges);
  if (has_graph_rows(result, offsetof(struct graph, paths)))
    write_file(&writer, "paths.csv", write_paths);
  write_file(&writer, "run.csv", write_facts);
}
