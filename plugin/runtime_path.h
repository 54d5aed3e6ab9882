#ifndef PAPIINSTR_PLUGIN_RUNTIME_PATH_H
#define PAPIINSTR_PLUGIN_RUNTIME_PATH_H

namespace papiinstr {

/* Where instrumented code looks for the runtime when the dynamic linker does not find it. */
const char *runtime_path();

} // namespace papiinstr

#endif
