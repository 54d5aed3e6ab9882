#include "plugin/pointers.h"

#include "common/profile.h"
#include "plugin/origin.h"

namespace papiinstr {
namespace {

/* Looks through casts. A temporary has no list of uses yet, but its one use is in its block. */
bool only_compares(gimple *statement) {
  if (gimple_code(statement) == GIMPLE_COND)
    return true;
  if (!is_gimple_assign(statement))
    return false;
  if (!gimple_assign_cast_p(statement) || TREE_CODE(gimple_assign_lhs(statement)) != SSA_NAME)
    return TREE_CODE_CLASS(gimple_assign_rhs_code(statement)) == tcc_comparison;
  for (gimple *later = statement->next; later; later = later->next)
    for (unsigned i = 0; i < gimple_num_ops(later); i++)
      if (gimple_op(later, i) == gimple_assign_lhs(statement))
        return only_compares(later);
  return false;
}

/* The first place where the source makes a pointer that it can call; none if there is no such. */
location_t where_address_escapes(cgraph_node *function) {
  location_t first = UNKNOWN_LOCATION;
  ipa_ref *use = nullptr;
  for (unsigned i = 0; function->iterate_referring(i, use); i++) {
    cgraph_node *user = dyn_cast<cgraph_node *>(use->referring);
    const bool by_compiler =
        user ? is_compiler_made(written_in(user)->decl) : DECL_ARTIFICIAL(use->referring->decl);
    if (use->use != IPA_REF_ADDR || by_compiler || (use->stmt && only_compares(use->stmt)))
      continue;
    const location_t here = use->stmt && gimple_has_location(use->stmt)
                                ? gimple_location(use->stmt)
                                : DECL_SOURCE_LOCATION(use->referring->decl);
    if (!first || linemap_location_before_p(line_table, here, first))
      first = here;
  }
  return first;
}

} // namespace

void note_taken_addresses(selection &chosen, unit &output) {
  cgraph_node *function = nullptr;
  FOR_EACH_FUNCTION(function) {
    tree decl = function->decl;
    if (!function->address_taken || !DECL_EXTERNAL(decl) || DECL_DECLARED_INLINE_P(decl))
      continue;
    const site *call = chosen.call_site(function);
    const location_t where = call ? where_address_escapes(function) : UNKNOWN_LOCATION;
    if (!where)
      continue;
    if (is_in_system_header(decl)) {
      inform(where, "papiinstr: the address of %qs is taken; calls through it are not measured",
             call->name.c_str());
      continue;
    }
    output.site_at(output.add_site(*call)).profile = PI_ADDRESS_TAKEN;
  }
}

} // namespace papiinstr
