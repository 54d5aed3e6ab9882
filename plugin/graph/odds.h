/* A guess at which way a branch goes. A bad guess costs time, never accuracy. */
#ifndef PAPIINSTR_PLUGIN_GRAPH_ODDS_H
#define PAPIINSTR_PLUGIN_GRAPH_ODDS_H

#include "plugin/gcc.h"

namespace papiinstr {

/* For pi_edge.odds. */
unsigned guess_odds(edge way);

} // namespace papiinstr

#endif
