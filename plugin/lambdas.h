/* Since C++17 a lambda is constexpr without saying so, and when GCC optimizes, its front end
 * replaces calls by their results before any pass can count them. */
#ifndef PAPIINSTR_PLUGIN_LAMBDAS_H
#define PAPIINSTR_PLUGIN_LAMBDAS_H

#include "plugin/options.h"

namespace papiinstr {

/* Keeps the calls of measured lambdas that -O0 keeps. `given` must last as long as the compiler
 * runs. */
void register_lambda_calls(const char *plugin_name, const options &given);

} // namespace papiinstr

#endif
