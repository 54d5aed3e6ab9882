#ifndef PAPIINSTR_PLUGIN_PASS_H
#define PAPIINSTR_PLUGIN_PASS_H

#include "plugin/options.h"

namespace papiinstr {

/* The pass that adds every probe. `settings` must outlive it. */
opt_pass *make_probe_pass(const options &settings);

} // namespace papiinstr

#endif
