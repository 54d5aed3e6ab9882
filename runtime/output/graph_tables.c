/* nodes.csv, edges.csv and paths.csv. */
#include "runtime/output/tables.h"

#include "runtime/output/columns.h"
#include "runtime/base/sort.h"

static void graph_cells(struct pi_csv *csv, const void *subject) {
  const struct pi_graph_sum *graph = subject;
  /* The letter keeps a spreadsheet from reading the digits as a number and rounding them. */
  char hash[] = "g0123456789abcdef";
  for (unsigned digit = 0; digit < 16; digit++)
    hash[16 - digit] = "0123456789abcdef"[graph->entry.key >> 4 * digit & 15];
  pi_function_cells(csv, graph->entry.owner);
  pi_csv_names(csv, hash);
}

static void end_with_sums(struct pi_csv *csv, const struct pi_results *results,
                          const struct pi_sums *sums) {
  pi_csv_number(csv, sums->calls);
  pi_sums_cells(csv, &results->snapshot.clock, sums);
  pi_csv_end_row(csv);
}

void pi_write_nodes(struct pi_csv *csv, struct pi_results *results) {
  pi_csv_names(csv, "function,symbol,file,graph_hash,node,kind,line,count");
  pi_sums_names(csv);
  pi_csv_end_row(csv);
  for (size_t i = 0; i < results->graphs.count; i++) {
    const struct pi_graph_sum *graph = results->graphs.sums[i];
    for (size_t node = 0; (graph->profile & PI_PROFILE_NODE) && node < graph->node_count; node++) {
      pi_csv_repeated(csv, graph, graph_cells);
      pi_csv_number(csv, node);
      pi_csv_names(csv, graph->nodes[node].kind);
      pi_optional_cell(csv, graph->nodes[node].line);
      end_with_sums(csv, results, &graph->node_sums[node]);
    }
  }
}

static bool edge_comes_first(const void *one, const void *other) {
  return ((const struct pi_entry *)one)->key < ((const struct pi_entry *)other)->key;
}

void pi_write_edges(struct pi_csv *csv, struct pi_results *results) {
  pi_csv_names(csv, "function,symbol,file,graph_hash,from,to,kind,count,from_line,to_line");
  pi_csv_end_row(csv);
  for (size_t i = 0; i < results->graphs.count; i++) {
    const struct pi_graph_sum *graph = results->graphs.sums[i];
    void **edges = pi_sorted_entries(&graph->edges, &results->snapshot.arena, edge_comes_first);
    for (size_t at = 0; at < graph->edges.count; at++) {
      const struct pi_edge_row *row = &((const struct pi_edge_sum *)edges[at])->row;
      pi_csv_repeated(csv, graph, graph_cells);
      pi_csv_number(csv, row->from);
      pi_csv_number(csv, row->to);
      pi_csv_names(csv, row->kind);
      pi_csv_number(csv, row->count);
      pi_optional_cell(csv, graph->nodes[row->from].line);
      pi_optional_cell(csv, graph->nodes[row->to].line);
      pi_csv_end_row(csv);
    }
  }
}

static bool path_comes_first(const void *one, const void *other) {
  const struct pi_path_sum *path = one, *other_path = other;
  return path->sums.calls != other_path->sums.calls ? path->sums.calls > other_path->sums.calls
                                                    : path->row.number < other_path->row.number;
}

static void route_cells(struct pi_csv *csv, const struct pi_graph_sum *graph,
                        const struct pi_path_row *row) {
  pi_csv_number(csv, row->number);
  pi_csv_names(csv, row->start);
  pi_csv_names(csv, row->end);
  pi_csv_empty(csv);
  for (uint32_t i = 0; i < row->node_count; i++)
    pi_csv_list_number(csv, row->nodes[i], i == 0);
  pi_csv_empty(csv);
  for (uint32_t i = 0; i < row->node_count; i++)
    pi_csv_list_number(csv, graph->nodes[row->nodes[i]].line, i == 0);
}

void pi_write_paths(struct pi_csv *csv, struct pi_results *results) {
  pi_csv_names(csv, "function,symbol,file,graph_hash,path,start,end,nodes,lines,count");
  pi_sums_names(csv);
  pi_csv_end_row(csv);
  for (size_t i = 0; i < results->graphs.count; i++) {
    const struct pi_graph_sum *graph = results->graphs.sums[i];
    void **paths = pi_sorted_entries(&graph->paths, &results->snapshot.arena, path_comes_first);
    for (size_t at = 0; at < graph->paths.count; at++) {
      const struct pi_path_sum *path = paths[at];
      pi_csv_repeated(csv, graph, graph_cells);
      route_cells(csv, graph, &path->row);
      end_with_sums(csv, results, &path->sums);
    }
    if (graph->other_paths.calls) {
      pi_csv_repeated(csv, graph, graph_cells);
      pi_csv_names(csv, "other,,,,");
      end_with_sums(csv, results, &graph->other_paths);
    }
  }
}
