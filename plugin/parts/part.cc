#include "plugin/parts/part.h"

#include "common/profile.h"
#include "plugin/names.h"
#include "plugin/origin.h"
#include "plugin/sources.h"

namespace papiinstr {

site part_of(cgraph_node *function, const site &body, const std::string &label, location_t where) {
  tree source = written_in(function)->decl;
  const std::string suffix = " [" + label + "]";
  const place at = place_of(where);
  site part;
  part.profile = PI_PROFILE_FUNCTION;
  part.name = source_name(source) + suffix;
  part.symbol = symbol_name(main_variant(source)) + suffix;
  part.signature = body.signature;
  part.declaration = body.declaration;
  part.file = at.line ? at.file : body.file;
  part.line = at.line ? at.line : body.line;
  return part;
}

} // namespace papiinstr
