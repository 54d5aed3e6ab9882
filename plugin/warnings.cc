#include "plugin/warnings.h"

namespace papiinstr {

static std::optional<int> warnings_before;

/* No name in a source has a dot. */
static bool is_own_function(tree function) {
  return function && DECL_NAME(function) &&
         std::string_view(IDENTIFIER_POINTER(DECL_NAME(function))).rfind("papiinstr.", 0) == 0;
}

/* `pass` is null after a function's last. */
static void before_pass(void *pass, void * /*data*/) {
  static bool has_silenced;
  if (std::exchange(has_silenced, false))
    all_warnings_are_off() = false;
  const char *name = pass ? static_cast<opt_pass *>(pass)->name : nullptr;
  if (name &&
      (std::string_view(name).rfind("papiinstr", 0) == 0 || is_own_function(current_function_decl)))
    has_silenced = !std::exchange(all_warnings_are_off(), true);
}

void silence_own_code(const char *plugin_name) {
  register_callback(plugin_name, PLUGIN_PASS_EXECUTION, before_pass, nullptr);
  register_callback(plugin_name, PLUGIN_ALL_PASSES_END, before_pass, nullptr);
}

/* Line 0 keeps it out of the debug information. */
location_t own_location() {
  static const location_t in_system_header = [] {
    linemap_add(line_table, LC_ENTER, 1, "<built-in>", 0);
    const location_t start = linemap_line_start(line_table, 0, 1);
    linemap_add(line_table, LC_LEAVE, 0, nullptr, 0);
    return start;
  }();
  return in_system_header;
}

void soften_warnings() {
  /* By name, because not every version has them all. */
  for (const char *name :
       {"Warray-bounds",        "Warray-bounds=",       "Wclobbered",
        "Wcoverage-mismatch",   "Wdangling-pointer=",   "Wformat-overflow=",
        "Wformat-truncation=",  "Wfree-nonheap-object", "Winline",
        "Wmaybe-uninitialized", "Wmissing-profile",     "Wnull-dereference",
        "Wstrict-overflow",     "Wstrict-overflow=",    "Wstringop-overflow=",
        "Wstringop-overread",   "Wstringop-truncation", "Wuse-after-free",
        "Wuse-after-free=",     "Wframe-larger-than=",  "Wlarger-than=",
        "Wstack-protector",     "Wstack-usage=",        "Wdisabled-optimization"}) {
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
