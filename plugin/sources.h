/* Which file and line a location stands for, and the unit's list of source files. */
#ifndef PAPIINSTR_PLUGIN_SOURCES_H
#define PAPIINSTR_PLUGIN_SOURCES_H

#include "plugin/gcc.h"

namespace papiinstr {

struct place {
  const std::string &path; /* real; empty for a location that is in no file */
  const std::string &file; /* the same as it is recorded, after -ffile-prefix-map */
  unsigned line;
};

/* A macro's code is where the macro is used. Code after a #line is in the file that this names,
 * if that has such a line and is found from here or from the compiled file's directory. Otherwise
 * it is in the compiled file, at its own line. */
place place_of(location_t location);

/* The file in which `location` is spelled, if need be in a macro's definition, up to and including
 * its column. Empty if that cannot be read. */
std::string_view text_up_to(location_t location);

/* Puts the `file` of a place on the unit's list, and returns its position there. An empty
 * name is not listed. */
unsigned list_source(const std::string &file);
/* The list, for pi_site_description.sources. */
std::string listed_sources();

} // namespace papiinstr

#endif
