#include "plugin/options.h"

#include "common/profile.h"
#include "plugin/trees.h"

namespace papiinstr {
namespace {

void out_of_memory() {
  fatal_error(UNKNOWN_LOCATION, "papiinstr: out of memory");
}

/* GCC cuts one character off a value for each `=` in it, which turns `match=operator==` into
 * `match=operator`. The command line still has the whole of it. */
void restore_values(const plugin_name_args &plugin) {
  int next = 0;
  for (unsigned i = 0; i < save_decoded_options_count && next < plugin.argc; i++) {
    const cl_decoded_option &option = save_decoded_options[i];
    const std::string prefix = std::string(plugin.base_name) + "-" + plugin.argv[next].key;
    if (option.opt_index != OPT_fplugin_arg_ || std::string_view(option.arg).rfind(prefix, 0) != 0)
      continue;
    if (const char *equals = strchr(option.arg, '='))
      plugin.argv[next].value = xstrdup(equals + 1);
    next++;
  }
}

class parser {
public:
  explicit parser(const char *plugin_name) : plugin_name(plugin_name) {}

  void read(const plugin_argument &argument) {
    const std::string_view key = argument.key;
    const bool has_value = argument.value && *argument.value;
    if (key == "filter" && has_value)
      result.filter_files.push_back(argument.value);
    else if (key == "match" && has_value)
      rules.push_back(&argument);
    else if (key == "filter" || key == "match")
      reject(argument, key == "filter" ? "needs a file: filter=FILE" : "needs a rule: match=RULE");
    else if ((key == "explain" || key == "simulate") && argument.value)
      reject(argument, "takes no value");
    else if (key == "explain")
      result.explain = true;
    else if (key == "simulate")
      result.simulate = true;
    else
      read_setting(argument);
  }

  /* The rules come last, because they start from the settings wherever those stand. */
  std::optional<options> finish() {
    static pi_arena arena;
    arena.exhausted = out_of_memory;
    result.filter = pi_filter_new(&arena, profile);
    pi_filter_error fault = {};
    if (!pi_settings_agree(profile, 0, &fault)) {
      error_at(UNKNOWN_LOCATION, "papiinstr: %s", fault.cause);
      failed = true;
    }
    for (const char *path : result.filter_files)
      if (!pi_filter_add_file(result.filter, path, &fault))
        reject_file(path, fault);
    for (const plugin_argument *rule : rules)
      if (!pi_filter_add_rule(result.filter, rule->value, &fault))
        reject(*rule, fault.cause);
    return failed ? std::nullopt : std::optional(result);
  }

private:
  void read_setting(const plugin_argument &argument) {
    pi_filter_error fault = {};
    const pi_setting_result outcome =
        pi_profile_apply(&profile, argument.key, argument.value, &fault);
    if (outcome == PI_SETTING_INVALID)
      reject(argument, fault.cause);
    else if (outcome == PI_SETTING_UNKNOWN)
      reject(argument, "unknown argument; there are filter=FILE, match=RULE, profile=LIST, "
                       "loop-depth=N, loops=collapse, measure=every, items=return, by=arg1, "
                       "count-only, simulate and explain");
  }

  void reject(const plugin_argument &argument, const char *cause) {
    error_at(UNKNOWN_LOCATION, "%<-fplugin-arg-%s-%s%s%s%>: %s", plugin_name, argument.key,
             argument.value ? "=" : "", argument.value ? argument.value : "", cause);
    failed = true;
  }

  void reject_file(const char *path, const pi_filter_error &fault) {
    const std::string line = fault.line ? ":" + std::to_string(fault.line) : "";
    error_at(UNKNOWN_LOCATION, "papiinstr: %s%s: %s", path, line.c_str(), fault.cause);
    failed = true;
  }

  const char *plugin_name;
  options result;
  pi_settings profile = PI_PROFILE_FUNCTION;
  std::vector<const plugin_argument *> rules;
  bool failed = false;
};

} // namespace

std::optional<options> parse_options(const plugin_name_args &plugin) {
  restore_values(plugin);
  parser arguments(plugin.base_name);
  for (int i = 0; i < plugin.argc; i++)
    arguments.read(plugin.argv[i]);
  return arguments.finish();
}

void explain(const options &settings, tree function, const std::string &name,
             const std::string &decision) {
  if (dump_file)
    fprintf(dump_file, "'%s' is %s\n", name.c_str(), decision.c_str());
  if (settings.explain)
    inform(location_of(function), "papiinstr: %qs is %s", name.c_str(), decision.c_str());
}

} // namespace papiinstr
