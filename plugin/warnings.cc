#include "plugin/warnings.h"

#include "plugin/gcc.h"

namespace papiinstr {

void silence_guesses() {
  /* By name, because not every version has them all. Each is held in an int. */
  for (const char *name :
       {"Warray-bounds=", "Wclobbered", "Wdangling-pointer=", "Wformat-overflow=",
        "Wformat-truncation=", "Wfree-nonheap-object", "Winline", "Wmaybe-uninitialized",
        "Wnull-dereference", "Wstrict-overflow=", "Wstringop-overflow=", "Wstringop-overread",
        "Wstringop-truncation", "Wuse-after-free="}) {
    const size_t option = find_opt(name, CL_LANG_ALL | CL_COMMON);
    if (option < cl_options_count)
      if (void *level = option_flag_var(static_cast<int>(option), &global_options))
        *static_cast<int *>(level) = 0;
  }
}

} // namespace papiinstr
