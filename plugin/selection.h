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

/* A definition that another object file may replace. */
bool is_weak_default(cgraph_node *function);
/* Link-time optimization drops an overridden body even if another symbol refers to it. */
bool may_lose_its_address(cgraph_node *weak);

/* For the front ends, which must keep the calls of what will be measured. */
bool lambda_is_selected(const options &settings, tree lambda);
bool may_have_probes(const options &settings, tree function);

/* Each decision goes to the pass dump, and to the user under `explain`. */
class selection {
public:
  explicit selection(const options &settings);

  std::optional<site> body_site(cgraph_node *function) const;
  /* What all calls to `callee` have in common; null if they get no probes. */
  const site *call_site(cgraph_node *callee);

private:
  bool calls_reach_probes(cgraph_node *callee) const;
  std::optional<site> decide_call_site(cgraph_node *callee) const;

  const options &settings;
  std::unordered_map<cgraph_node *, std::optional<site>> callees;
};

} // namespace papiinstr

#endif
