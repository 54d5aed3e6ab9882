#include "plugin/warnings.h"

#include "plugin/gcc.h"

namespace papiinstr {

static std::optional<int> warnings_before;

void soften_warnings() {
  /* By name, because not every version has them all. */
  for (const char *name :
       {"Warray-bounds", "Warray-bounds=", "Wclobbered", "Wcoverage-mismatch",
        "Wdangling-pointer=", "Wformat-overflow=", "Wformat-truncation=", "Wfree-nonheap-object",
        "Winline", "Wmaybe-uninitialized", "Wmissing-profile", "Wnull-dereference",
        "Wstrict-overflow", "Wstrict-overflow=", "Wstringop-overflow=", "Wstringop-overread",
        "Wstringop-truncation", "Wuse-after-free", "Wuse-after-free="}) {
    const size_t option = find_opt(name, CL_LANG_ALL | CL_COMMON);
    if (option < cl_options_count)
      keep_from_being_error(option);
  }
  /* Counts may fit a function's checksum and not its edges, which would be a hard error. */
  flag_profile_correction |= flag_branch_probabilities;
  warnings_before = warningcount;
}

void advise_on_profile(void * /*event*/, void * /*data*/) {
  if (flag_branch_probabilities && !in_lto_p && warnings_before && warningcount > *warnings_before)
    inform(UNKNOWN_LOCATION,
           "papiinstr: probes change some functions, and a profile of the plain build does not "
           "fit those; they are optimized without it. For one that fits, add the plugin and its "
           "arguments to the %<-fprofile-generate%> build too");
}

} // namespace papiinstr
