/* What the plugin reads from a source file itself. Each file is read at most once. */
#ifndef PAPIINSTR_PLUGIN_SOURCE_TEXT_H
#define PAPIINSTR_PLUGIN_SOURCE_TEXT_H

#include "plugin/gcc.h"

namespace papiinstr {

/* A #line or a line marker, or the start of the file. The lines up to the next one are known to
 * the compiler as those of `name`. */
struct line_directive {
  std::string name;
  unsigned line;      /* the number that it gives the first of them */
  unsigned real_line; /* where that one is in the file */
  unsigned length;
  bool has_macro; /* `line` is not known, nor perhaps `name` */

  bool covers(unsigned given) const {
    return !has_macro && given >= line && given - line < length;
  }
};

struct source_text {
  std::string bytes;
  std::string hash; /* as in pi_source */
  std::vector<size_t> line_starts;
  std::vector<line_directive> directives;
};

/* Null unless the compiler can open `name` as a regular file. */
const source_text *text_of(const std::string &name);

/* How to open the file that a directive in `compiled` names. A generator names its input as it was
 * given it, and may have run in the compiled file's directory. */
std::string find_named_file(const std::string &named, const std::string &compiled);

} // namespace papiinstr

#endif
