/* The current function's CFG as a pi_graph, and where in the CFG each node and edge is. */
#ifndef PAPIINSTR_PLUGIN_GRAPH_READER_H
#define PAPIINSTR_PLUGIN_GRAPH_READER_H

#include "plugin/graph/returns.h"
#include "plugin/plan/shape.h"

namespace papiinstr {

class source_graph {
public:
  /* Adds empty blocks to the CFG, where code could not be put otherwise. */
  source_graph(pi_arena *arena, const returning_calls &calls);

  const pi_graph &graph() const {
    return indexed;
  }
  /* The graph that is profiled, with its nodes' lines and its edges' labels. */
  pi_shape shape(pi_arena *arena, bool collapse_loops) const;

  /* The block at whose start the node begins. */
  basic_block start_of(uint32_t node) const {
    return starts[node];
  }
  /* The CFG edge that holds the code of a graph edge. */
  edge carrier_of(uint32_t edge_index) const {
    return carriers[edge_index];
  }
  /* For a block that holds statements of the source. */
  uint32_t node_of(basic_block block) const {
    return owners.at(block);
  }

private:
  void add_node(basic_block first, const returning_calls &calls);
  void fill_in_lines();
  void open_entrances();
  void add_edges_from(basic_block block);
  void add_edge(uint32_t from, uint32_t to, pi_edge_kind kind, edge carrier, unsigned odds);

  std::vector<pi_node> nodes;
  std::vector<pi_edge> edges;
  std::vector<std::vector<pi_place>> lines;            /* for each node */
  std::vector<std::pair<uint32_t, std::string>> cases; /* each with its edge */
  std::vector<basic_block> starts;
  std::vector<edge> carriers;
  std::unordered_map<basic_block, uint32_t> owners;
  std::unordered_set<basic_block> forwarders;
  /* For a block with an abnormal edge coming in: its node, and the edge that stands in. */
  std::unordered_map<basic_block, std::pair<uint32_t, edge>> stand_ins;
  pi_graph indexed = {};
};

} // namespace papiinstr

#endif
