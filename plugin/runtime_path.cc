/* Compiled anew by each link of the plugin, which defines PAPIINSTR_RUNTIME_PATH. */
#include "plugin/runtime_path.h"

#include "common/abi.h"

#include <dlfcn.h>
#include <filesystem>

namespace papiinstr {

/* A runtime beside the plugin comes first, so that a build tree can be moved. */
static std::string find_runtime() {
  Dl_info plugin;
  if (dladdr(reinterpret_cast<void *>(&runtime_path), &plugin)) {
    std::error_code error;
    const std::filesystem::path beside =
        std::filesystem::canonical(plugin.dli_fname, error).replace_filename(PI_RUNTIME_SONAME);
    if (!error && std::filesystem::exists(beside, error))
      return beside;
  }
  return PAPIINSTR_RUNTIME_PATH;
}

const char *runtime_path() {
  static const std::string path = find_runtime();
  return path.c_str();
}

} // namespace papiinstr
