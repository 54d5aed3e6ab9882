/* Some of GCC's warnings depend on what the optimizers made of a function, which probes change. */
#ifndef PAPIINSTR_PLUGIN_WARNINGS_H
#define PAPIINSTR_PLUGIN_WARNINGS_H

namespace papiinstr {

/* For a unit with probes. Those warnings are still given, but do not stop a build with -Werror that
 * passes without the plugin. */
void soften_warnings();

/* For PLUGIN_ALL_IPA_PASSES_END: says what to do if -fprofile-use found a profile that does not
 * fit. */
void advise_on_profile(void *event, void *data);

} // namespace papiinstr

#endif
