/* What every unit carries so that it finds the runtime by itself, and runs without one. It is all
 * built as trees: top-level assembly would not survive link-time optimization. */
#ifndef PAPIINSTR_PLUGIN_BOOTSTRAP_H
#define PAPIINSTR_PLUGIN_BOOTSTRAP_H

#include "plugin/gcc.h"

namespace papiinstr {

/* The hooks until a runtime replaces them. */
tree define_enter_stub();
tree define_counters_stub();
tree define_idle_stub();

/* Whether the unit can have thread-local variables. They work once the counters' stub has run. */
bool may_use_thread_locals();

/* A variable of which the linker keeps one for each executable or shared object. */
tree define_module_marker();

/* The address of a function from outside the unit; null if it is not linked in. */
tree outside_function(const char *name, tree type);

/* `unit` is the address of the pi_unit. */
void define_constructor(tree unit);
void define_destructor(tree unit);

} // namespace papiinstr

#endif
