/* Tells the probes' statements from the program's, so that probes add nothing to the figures. */
#ifndef PAPIINSTR_PLUGIN_SIMULATE_PROBE_CODE_H
#define PAPIINSTR_PLUGIN_SIMULATE_PROBE_CODE_H

#include "plugin/gcc.h"

namespace papiinstr {

/* Of the current function. Whatever is computed from one of our variables is ours. That holds after
 * any optimization, and in the link-time compiler too. */
class probe_code {
public:
  probe_code();
  bool has(gimple *statement) const;

private:
  std::vector<bool> our_names; /* by SSA version */
};

} // namespace papiinstr

#endif
