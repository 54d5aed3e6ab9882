/* The loops of the current function as the source has them, read before any optimization. */
#ifndef PAPIINSTR_PLUGIN_PARTS_LOOP_NEST_H
#define PAPIINSTR_PLUGIN_PARTS_LOOP_NEST_H

#include "plugin/parts/constructs.h"

namespace papiinstr {

struct source_loop {
  location_t location = UNKNOWN_LOCATION;
  std::vector<edge> entries, exits;
  /* Each round starts `round`, or else takes one of `round_edges`. */
  basic_block round = nullptr;
  std::vector<edge> round_edges;
  std::vector<gcall *> throwing_calls; /* whose exceptions leave the function by no edge */
  bool is_brief = false;               /* a few rounds, known now, with no call and no loop */
};

/* Those of the outer `depth` levels, each before the loops in it. Left out are loops that are
 * entered or left by an edge that can hold no code, and loops inside a `simd` loop. One on the same
 * line as the loop around it is a part of that. */
std::vector<source_loop> find_loops(unsigned depth, const std::vector<openmp_loop> &constructs);

} // namespace papiinstr

#endif
