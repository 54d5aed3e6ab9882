#include "plugin/convention.h"

namespace papiinstr {
namespace {

/* GCC's own tables have the user's flags applied. */
bool runtime_may_change(int number) {
#ifdef I386_OPTS_H
  return number != BX_REG && number != BP_REG && number != SP_REG &&
         (number < R12_REG || number > R15_REG);
#else
  return (number < R19_REGNUM || number > R29_REGNUM) && number != SP_REGNUM &&
         (number < V8_REGNUM || number > V15_REGNUM);
#endif
}

void refuse(const char *cause, const char *name) {
  error_at(UNKNOWN_LOCATION,
           "papiinstr: %s%s cannot be honoured, as probes call a library that may change that "
           "register; compile this file without the plugin",
           cause, name);
}

} // namespace

tree with_system_convention(tree type) {
#ifdef I386_OPTS_H
  if (ix86_abi != SYSV_ABI)
    return build_type_attribute_variant(
        type, tree_cons(get_identifier("sysv_abi"), NULL_TREE, NULL_TREE));
#endif
  return type;
}

void check_convention() {
  for (unsigned i = 0; i < save_decoded_options_count; i++) {
    const cl_decoded_option &option = save_decoded_options[i];
    const int number = option.opt_index == OPT_fcall_saved_ ? decode_reg_name(option.arg) : -1;
    if (number >= 0 && runtime_may_change(number))
      refuse("-fcall-saved-", option.arg);
  }
  for (int number = 0; number < FIRST_PSEUDO_REGISTER; number++)
    if (global_regs[number] && runtime_may_change(number))
      refuse("a global variable in register ", reg_names[number]);
#ifdef I386_OPTS_H
  if (ix86_preferred_stack_boundary_arg == 3)
    error_at(UNKNOWN_LOCATION,
             "papiinstr: probes need a stack that is aligned to 16 bytes; compile this file "
             "without %<-mpreferred-stack-boundary=3%>, or without the plugin");
#endif
}

} // namespace papiinstr
