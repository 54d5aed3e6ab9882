/* Which functions are measured, and whether in their bodies or around the calls to them. */
#ifndef PAPIINSTR_PLUGIN_SELECTION_H
#define PAPIINSTR_PLUGIN_SELECTION_H

#include "plugin/options.h"
#include "plugin/unit.h"

namespace papiinstr {

bool is_in_system_header(tree function);

/* Whether any code can be added to the function. */
bool can_hold_code(cgraph_node *function);
/* Whether the calls that it makes can have probes around them. */
bool can_hold_call_sites(cgraph_node *function);

/* Each decision goes to the pass dump, and to the user under `explain`. */
class selection {
public:
  explicit selection(const options &settings) : settings(settings) {}

  std::optional<site> body_site(cgraph_node *function) const;
  /* What all calls to `callee` have in common; null if they get no probes. */
  const site *call_site(cgraph_node *callee);

  /* Says where the address of a function that is measured at its call sites is taken. */
  void note_unseen_calls();
  void explain(tree function, const std::string &name, const std::string &decision) const;

private:
  std::optional<site> decide_call_site(cgraph_node *callee) const;

  const options &settings;
  std::unordered_map<cgraph_node *, std::optional<site>> callees;
};

} // namespace papiinstr

#endif
