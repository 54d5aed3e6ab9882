/* The entry point: checks the compiler, reads the arguments and adds the passes. */
#include "plugin/cleanups.h"
#include "plugin/dependencies.h"
#include "plugin/fortran.h"
#include "plugin/frame.h"
#include "plugin/hook_loads.h"
#include "plugin/graph/lowering.h"
#include "plugin/lambdas.h"
#include "plugin/parts/constructs.h"
#include "plugin/parts/loop_keywords.h"
#include "plugin/parts/starters.h"
#include "plugin/pass.h"
#include "plugin/rare_calls.h"
#include "plugin/simulate/pass.h"
#include "plugin/warnings.h"

#define EXPORTED __attribute__((visibility("default")))

EXPORTED int plugin_is_GPL_compatible;

namespace papiinstr {
namespace {

std::string target_of(const plugin_gcc_version &version) {
  std::istringstream arguments(version.configuration_arguments);
  const std::string option = "--target=";
  for (std::string argument; arguments >> argument;)
    if (argument.rfind(option, 0) == 0)
      return " for " + argument.substr(option.size());
  return "";
}

/* GCC's own check also compares the whole configure command, which in some distributions differs
 * between a compiler and the headers that come with it. */
std::string identity(const plugin_gcc_version &version) {
  return std::string(version.basever) + " (" + version.datestamp + ")" + target_of(version);
}

/* Uses nothing of GCC's, which may be any version. */
bool fits_compiler(const plugin_name_args &plugin, const plugin_gcc_version &running) {
  if (identity(running) == identity(gcc_version))
    return true;
  fprintf(stderr,
          "papiinstr: %s was built for GCC %s, but this is GCC %s; build one for it in "
          "papiinstr's source with: make GCC=THIS-COMPILER BUILD=DIRECTORY\n",
          plugin.full_name, identity(gcc_version).c_str(), identity(running).c_str());
  return false;
}

void start_unit(void * /*event*/, void * /*data*/) {
  if (POINTER_SIZE != 64)
    error_at(UNKNOWN_LOCATION, "papiinstr: only 64-bit targets can be instrumented");
  /* -Os would split a constructor into a shared body and wrappers, and count each call twice. */
  flag_declone_ctor_dtor = 0;
}

void start_optimizing(void * /*event*/, void * /*data*/) {
  soften_warnings();
}

void insert_pass(const char *plugin_name, opt_pass *pass, const char *before) {
  register_pass_info position = {pass, before, 1, PASS_POS_INSERT_BEFORE};
  register_callback(plugin_name, PLUGIN_PASS_MANAGER_SETUP, nullptr, &position);
}

} // namespace
} // namespace papiinstr

EXPORTED int plugin_init(plugin_name_args *plugin_info, plugin_gcc_version *version) {
  using namespace papiinstr;
  if (!fits_compiler(*plugin_info, *version))
    return 1;
  const char *name = plugin_info->base_name;
  static struct plugin_info about = {
      PAPIINSTR_VERSION, "arguments: filter=FILE match=RULE profile=function,loop,node,edge,path "
                         "loop-depth=N loops=collapse measure=every items=return|argN "
                         "by=return|argN count-only simulate explain"};
  register_callback(name, PLUGIN_INFO, nullptr, &about);
  silence_own_code(name);
  insert_pass(name, make_lowering_pass(), "optimized");
  insert_pass(name, make_frame_pass(), "optimized");
  insert_pass(name, make_hook_load_pass(), "optimized");
  insert_pass(name, make_simulation_pass(), "optimized");
  insert_pass(name, make_rare_call_pass(), "ira");
  /* The link step sees code that has its probes, and may run where the filter is not. */
  if (std::string_view(lang_hooks.name) == "GNU GIMPLE") {
    register_callback(name, PLUGIN_ALL_IPA_PASSES_START, start_optimizing, nullptr);
    return 0;
  }

  static std::optional<options> settings;
  settings = parse_options(*plugin_info);
  if (!settings)
    return 1;
  register_dependencies(name, *settings);
  register_lambda_calls(name, *settings);
  register_fortran_calls(*settings);
  register_callback(name, PLUGIN_START_UNIT, start_unit, nullptr);
  insert_pass(name, make_starter_pass(), "omplower");
  insert_pass(name, make_loop_keyword_pass(), "cfg");
  insert_pass(name, make_construct_pass(), "ompexp");
  insert_pass(name, make_probe_pass(*settings), "*free_lang_data");
  insert_pass(name, make_early_lowering_pass(), "increase_alignment");
  register_callback(name, PLUGIN_ALL_IPA_PASSES_END, survey_counters, nullptr);
  register_callback(name, PLUGIN_ALL_IPA_PASSES_END, advise_on_profile, nullptr);
  insert_pass(name, make_sum_pass(), "laddress");
  insert_pass(name, make_personality_pass(), "optimized");
  return 0;
}
