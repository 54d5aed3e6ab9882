/* A function that is measured around its calls is not measured when it is called through a pointer.
 * The user is told once for each such function, and only if it has no probes in its body. */
#ifndef PAPIINSTR_PLUGIN_POINTERS_H
#define PAPIINSTR_PLUGIN_POINTERS_H

#include "plugin/selection.h"

namespace papiinstr {

/* A system header's function gets a note now. Whether any other is instrumented in another file
 * only the runtime can tell, so that gets a site with PI_ADDRESS_TAKEN. */
void note_taken_addresses(selection &chosen, unit &output);

} // namespace papiinstr

#endif
