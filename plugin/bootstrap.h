/* What every unit carries so that it finds the runtime by itself, and runs without one. It is all
 * built as trees: top-level assembly would not survive link-time optimization. */
#ifndef PAPIINSTR_PLUGIN_BOOTSTRAP_H
#define PAPIINSTR_PLUGIN_BOOTSTRAP_H

#include "plugin/unit.h"

namespace papiinstr {

/* The hooks until a runtime replaces them. */
tree define_enter_stub();
tree define_idle_stub();

/* A variable of which the linker keeps one for each executable or shared object. */
tree define_module_marker();

/* The address of odp_thread_id; null where it is not linked in. */
tree odp_thread_id();

void define_constructor(const unit &owner);
void define_destructor(const unit &owner);

} // namespace papiinstr

#endif
