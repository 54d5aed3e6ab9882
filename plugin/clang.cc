/* clang takes -fplugin= too. It loads the file, calls nothing in it, and would go on to build a
 * program with no probes. */
#include "plugin/gcc.h"

namespace {

/* The address is read through a variable because only the link makes GCC's symbols weak. */
__attribute__((constructor(101))) void insist_on_gcc() {
  auto *volatile gcc_function = &register_callback;
  if (gcc_function)
    return;
  fprintf(stderr,
          "papiinstr: error: this plugin needs GCC, but %s loaded it; compile with gcc, "
          "g++ or gfortran\n",
          program_invocation_short_name);
  exit(EXIT_FAILURE);
}

} // namespace
