/* The plugin's arguments. */
#ifndef PAPIINSTR_PLUGIN_OPTIONS_H
#define PAPIINSTR_PLUGIN_OPTIONS_H

#include "plugin/gcc.h"

#include "common/filter/filter.h"

namespace papiinstr {

struct options {
  pi_filter *filter = nullptr;
  std::vector<const char *> filter_files;
  bool explain = false, simulate = false;
};

/* Reports each fault as a compile error, and then returns nothing. */
std::optional<options> parse_options(const plugin_name_args &plugin);

/* Says that `name` "is" `decision`: in the pass dump, and to the user under `explain`. */
void explain(const options &settings, tree function, const std::string &name,
             const std::string &decision);

} // namespace papiinstr

#endif
