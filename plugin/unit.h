/* The translation unit's `struct pi_unit`, its slots and the descriptions of its sites. */
#ifndef PAPIINSTR_PLUGIN_UNIT_H
#define PAPIINSTR_PLUGIN_UNIT_H

#include "plugin/gcc.h"

#include "common/abi.h"
#include "common/description.h"

#define PI_HOOK(name) offsetof(pi_unit, hooks.name)

namespace papiinstr {

/* A pi_site_description that owns its text. */
struct site {
  pi_site_kind kind = PI_SITE_BODY;
  pi_linkage linkage = PI_LINKAGE_LOCAL;
  unsigned profile = 0, line = 0, call_line = 0, calls_counter = 0;
  std::string name, symbol, signature, declaration, aliases, file, call_file, value_type;
  std::vector<unsigned char> graph;
  /* No part of the description: the pi_operand of each setting, and the rule that brought them. */
  struct {
    unsigned items = 0, by = 0;
    bool skips_misfit = false;
    std::string grounds;
  } asked;
};

/* Lives for one run of the pass. GCC collects no garbage meanwhile, so its trees need no roots. */
class unit {
public:
  unit();

  /* Returns the index of the site and of its slot. A site can be changed until `define`. */
  unsigned add_site(site description);
  bool has_sites() const {
    return !sites.empty();
  }
  site &site_at(unsigned index) {
    return sites[index];
  }
  const site &site_at(unsigned index) const {
    return sites[index];
  }

  /* Both are GIMPLE constants. */
  tree address() const;
  tree slot_address(unsigned index) const;

  /* A memory reference to the word at offsetof(pi_slot, ...). */
  tree slot_field(unsigned index, size_t offset, tree type) const;
  /* A memory reference to the word at offsetof(pi_unit, ...), as a `type`. */
  tree field(size_t offset, tree type) const;

  /* Appends `result = hook(arguments)` to `code`; `hook` is a PI_HOOK. `result` is a register, or
   * null for a hook that returns nothing. The call neither throws nor ends its block. */
  gcall *call_hook(gimple_seq *code, size_t hook, tree result,
                   std::initializer_list<tree> arguments) const;

  /* Emits the unit's data and the code that registers it. `counters` is the address of
   * `counter_count` words, or null. */
  void define(tree counters, uint64_t counter_count, tree weak_symbols, tree simulation);

private:
  std::vector<unsigned char> encode_sites() const;

  tree variable, slots;
  std::deque<site> sites;
};

} // namespace papiinstr

#endif
