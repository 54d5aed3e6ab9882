#include "plugin/dependencies.h"

#include "plugin/source_marks.h"

namespace papiinstr {
namespace {

/* ccache knows an object's inputs only from the preprocessor's output. Its direct mode watches
 * the files that line markers name, and its other mode hashes the text; so one marker names the
 * filter and another holds a digest of it. Markers mean nothing to other readers of -E. */
void mark_preprocessed_output(const char *path) {
  std::ostringstream rules;
  rules << std::ifstream(path).rdbuf();
  const std::string digest = std::to_string(std::hash<std::string>()(rules.str()));
  cpp_change_file(parse_in, LC_RENAME, path);
  cpp_change_file(parse_in, LC_RENAME, xstrdup(("<papiinstr filter " + digest + ">").c_str()));
}

/* Runs under -E too, after the source has become the first dependency and before it is read. */
void add_for_c_family(void * /*event*/, void *settings) {
  for (const char *path : static_cast<options *>(settings)->filter_files) {
    if (mkdeps *dependencies = cpp_get_deps(parse_in))
      deps_add_dep(dependencies, path);
    if (flag_preprocess_only && !cpp_get_options(parse_in)->preprocessed)
      mark_preprocessed_output(path);
  }
}

void add_for_fortran(void * /*event*/, void *settings) {
  /* Without -M there may be no preprocessor to tell. */
  if (!gfc_cpp_makedep())
    return;
  for (const char *path : static_cast<options *>(settings)->filter_files)
    gfc_cpp_add_dep(path, false);
}

} // namespace

void register_dependencies(const char *plugin_name, options &settings) {
  if (&parse_in) {
    register_callback(plugin_name, PLUGIN_PRAGMAS, add_for_c_family, &settings);
    register_source_marks(plugin_name);
  } else if (gfc_cpp_add_dep) {
    register_callback(plugin_name, PLUGIN_START_UNIT, add_for_fortran, &settings);
  }
}

} // namespace papiinstr
