/* The integers, enums and pointers that items= and by= name: where they are, whether their types
 * fit, and the code that reads them. */
#ifndef PAPIINSTR_PLUGIN_OPERAND_H
#define PAPIINSTR_PLUGIN_OPERAND_H

#include "plugin/unit.h"

namespace papiinstr {

/* Belongs to the function that is current when it is made. */
class call_operand {
public:
  enum use {
    ITEMS,
    VALUE
  };

  /* Of `call`, or if that is null, of the current function. Empty if the site asks for none, or
   * if it does not fit, which is a compile error unless the site skips that. */
  static std::optional<call_operand> find(const site &of, use purpose, gcall *call);

  /* Whether only a call that returns has it. */
  bool comes_with_return() const {
    return is_result() || is_output();
  }
  /* For pi_site_description.value_type. */
  std::string describe() const;

  /* Both append code that gives a uint64_t. The first gives null if it comes with the return, and
   * the second if it does not, or if it is a `result` that the source did not set. */
  tree read_on_entry(gimple_seq *code);
  tree read_on_return(gimple_seq *code, tree result) const;

  bool is_result() const;

private:
  call_operand(use purpose, unsigned source) : purpose(purpose), source(source) {}

  bool is_output() const;
  std::string locate(gcall *call);
  std::string check_type();
  tree read(gimple_seq *code, tree from) const;

  use purpose;
  unsigned source;           /* enum pi_operand */
  tree argument = NULL_TREE; /* from read_on_entry on, an output's is a copy */
  tree type = void_type_node;
  bool is_indirect = false; /* the argument or result is the address of a `type` */
};

} // namespace papiinstr

#endif
