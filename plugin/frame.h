/* The `stack` argument of the hooks that enter. */
#ifndef PAPIINSTR_PLUGIN_FRAME_H
#define PAPIINSTR_PLUGIN_FRAME_H

#include "plugin/gcc.h"

namespace papiinstr {

/* Appends code that computes the frame address of whichever machine function it ends up in. */
tree read_frame_address(gimple_seq *code);

/* Runs after inlining, and adds PI_OWNS_FRAME where it holds. */
opt_pass *make_frame_pass();

} // namespace papiinstr

#endif
