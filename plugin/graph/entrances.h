/* GCC cannot put code on an abnormal edge. This gives a block that has one coming in an ordinary
 * edge that runs exactly when the abnormal one has. */
#ifndef PAPIINSTR_PLUGIN_GRAPH_ENTRANCES_H
#define PAPIINSTR_PLUGIN_GRAPH_ENTRANCES_H

#include "plugin/gcc.h"

namespace papiinstr {

/* The block through which GCC leads every call that might longjmp to every place it might reach. */
bool is_dispatcher(basic_block block);

struct entrance {
  edge stand_in;
  basic_block start;              /* where the ordinary edges come in now */
  std::vector<basic_block> parts; /* the blocks from which the original's edges leave now */
};

/* The stand-in leads to `start`, except after a second return of setjmp. */
entrance open_entrance(basic_block block);

} // namespace papiinstr

#endif
