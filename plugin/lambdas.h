/* Since C++17 a lambda is constexpr without saying so, and GCC's front end replaces its calls by
 * their results wherever it can: more of them when it optimizes, and before any pass can count. */
#ifndef PAPIINSTR_PLUGIN_LAMBDAS_H
#define PAPIINSTR_PLUGIN_LAMBDAS_H

#include "plugin/options.h"

namespace papiinstr {

/* Keeps the calls of measured lambdas, except where the language demands a constant. `settings`
 * must last as long as the compiler runs. */
void register_lambda_calls(const char *plugin_name, options &settings);

} // namespace papiinstr

#endif
