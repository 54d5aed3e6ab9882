/* What expanding OpenMP constructs would lose: the line of an implicit barrier, which loops are the
 * construct's and which the source's, and the order of the statements. A pass before the expansion
 * leaves markers, and numbers the statements of every function from 1 in their uids. */
#ifndef PAPIINSTR_PLUGIN_PARTS_CONSTRUCTS_H
#define PAPIINSTR_PLUGIN_PARTS_CONSTRUCTS_H

#include "plugin/gcc.h"

namespace papiinstr {

opt_pass *make_construct_pass();

struct openmp_loop {
  basic_block round = nullptr; /* runs once in each */
  basic_block end = nullptr;   /* outside all the loops that GCC made of it */
  location_t location = UNKNOWN_LOCATION;
  bool is_simd = false;
};

/* Takes the markers out of the current function, and gives libgomp's calls their locations. Every
 * function needs this, before anything else reads it. */
std::vector<openmp_loop> take_construct_markers();

} // namespace papiinstr

#endif
