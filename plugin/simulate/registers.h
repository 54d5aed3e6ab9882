/* Local variables that are tied to a register, as for the operands of a system call. */
#ifndef PAPIINSTR_PLUGIN_SIMULATE_REGISTERS_H
#define PAPIINSTR_PLUGIN_SIMULATE_REGISTERS_H

namespace papiinstr {

/* GCC does not keep such a variable across a call or an asm that overwrites its register, and the
 * model is fed by both. So each gets a copy, from which it is set again just before it is used.
 * Nothing may be added to the current function afterwards. */
void keep_register_variables();

} // namespace papiinstr

#endif
