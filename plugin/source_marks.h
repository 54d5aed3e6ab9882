/* An object holds the hashes of its sources, so it changes with a comment. ccache goes by the
 * preprocessor's output, and would hand back the old object. Under -E, each source file outside
 * the system's headers therefore gets a line marker with its hash. */
#ifndef PAPIINSTR_PLUGIN_SOURCE_MARKS_H
#define PAPIINSTR_PLUGIN_SOURCE_MARKS_H

#include "plugin/gcc.h"

namespace papiinstr {

/* For the C family. */
void register_source_marks(const char *plugin_name);

} // namespace papiinstr

#endif
