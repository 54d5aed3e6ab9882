/* The plugin's arguments. */
#ifndef PAPIINSTR_PLUGIN_OPTIONS_H
#define PAPIINSTR_PLUGIN_OPTIONS_H

#include "plugin/gcc.h"

#include "common/filter/filter.h"

namespace papiinstr {

struct options {
  pi_filter *filter = nullptr;
  std::vector<const char *> filter_files;
  bool explain = false;
};

/* Reports each fault as a compile error, and then returns nothing. */
std::optional<options> parse_options(const plugin_name_args &plugin);

} // namespace papiinstr

#endif
