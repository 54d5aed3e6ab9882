/* A graph as the bytes in a site's description. */
#ifndef PAPIINSTR_COMMON_GRAPH_ENCODING_H
#define PAPIINSTR_COMMON_GRAPH_ENCODING_H

#include "common/graph/probes.h"

#ifdef __cplusplus
extern "C" {
#endif

struct pi_graph_header {
  uint32_t profile;
  uint32_t first_counter; /* among the unit's */
  uint32_t cache;         /* its first counter among the unit's, or PI_NONE */
  uint32_t node_count, edge_count;
};

/* Returns the size of the encoding, and writes it unless `out` is null. */
size_t pi_graph_encode(const struct pi_probes *probes, uint32_t first_counter, unsigned char *out);

/* Advances `*in` to what pi_graph_decode reads. */
struct pi_graph_header pi_graph_decode_header(const unsigned char **in);

/* Returns an indexed graph, without `odds`, `calls` and `impossible`. */
struct pi_graph pi_graph_decode(struct pi_arena *arena, const struct pi_graph_header *header,
                                const unsigned char *in);

#ifdef __cplusplus
}
#endif
#endif
