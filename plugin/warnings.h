#ifndef PAPIINSTR_PLUGIN_WARNINGS_H
#define PAPIINSTR_PLUGIN_WARNINGS_H

namespace papiinstr {

/* Some warnings are guesses from what the optimizers made of a function. Probes change that, and a
 * new guess would stop a build with -Werror; so these are off in a unit that has probes. */
void silence_guesses();

} // namespace papiinstr

#endif
