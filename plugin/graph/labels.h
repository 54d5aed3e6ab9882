/* What the source calls the ways out of a block, where the kind of the edge does not say. */
#ifndef PAPIINSTR_PLUGIN_GRAPH_LABELS_H
#define PAPIINSTR_PLUGIN_GRAPH_LABELS_H

#include "plugin/gcc.h"

namespace papiinstr {

struct case_label {
  basic_block target;
  std::string text; /* such as "case 3..5", "default", "catch std::exception" or "true" */
};

/* By ascending value with the default last, or in the order of the handlers. */
std::vector<case_label> cases_after(basic_block block);

/* For an edge that several cases take: "case 1, 3..5, default". */
void append_case(std::string &label, const std::string &text);

} // namespace papiinstr

#endif
