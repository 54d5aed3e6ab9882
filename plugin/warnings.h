/* Some of GCC's warnings depend on what the optimizers made of a function, which probes change. */
#ifndef PAPIINSTR_PLUGIN_WARNINGS_H
#define PAPIINSTR_PLUGIN_WARNINGS_H

#include "plugin/gcc.h"

namespace papiinstr {

/* GCC gives no warning while a pass of the plugin's runs, or while it compiles a function that the
 * plugin defined. */
void silence_own_code(const char *plugin_name);

/* For those functions. As a system header's, it stops the warnings that come outside any pass, and
 * those of an LTO link that lacks the plugin. */
location_t own_location();

/* For a unit with probes. Those warnings are still given, but do not stop a build with -Werror that
 * passes without the plugin. */
void soften_warnings();

/* For PLUGIN_ALL_IPA_PASSES_END: says what to do if -fprofile-use found a profile that does not
 * fit. */
void advise_on_profile(void *event, void *data);

} // namespace papiinstr

#endif
