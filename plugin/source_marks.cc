#include "plugin/source_marks.h"

#include "plugin/source_text.h"

namespace papiinstr {
namespace {

/* The preprocessor is at the start of the file, and is left there. */
void mark(const char *name) {
  const bool prints = flag_preprocess_only && !cpp_get_options(parse_in)->preprocessed;
  const source_text *text = prints ? text_of(name) : nullptr;
  if (!text)
    return;
  std::set<std::string> hashes;
  for (const line_directive &next : text->directives)
    if (const source_text *named = text_of(find_named_file(next.name, name)))
      hashes.insert(named->hash);
  for (const std::string &hash : hashes)
    cpp_change_file(parse_in, LC_RENAME, xstrdup(("<papiinstr source " + hash + ">").c_str()));
  cpp_change_file(parse_in, LC_RENAME, name);
}

/* Not as soon as it is entered: the marker for the working directory must come second. */
void mark_main_file(void * /*event*/, void * /*data*/) {
  mark(main_input_filename);
}

void mark_included_file(void * /*name*/, void * /*data*/) {
  const line_map_ordinary *map = LINEMAPS_LAST_ORDINARY_MAP(line_table);
  if (map->reason == LC_ENTER && !map->sysp && !MAIN_FILE_P(map))
    mark(map->to_file);
}

} // namespace

void register_source_marks(const char *plugin_name) {
  register_callback(plugin_name, PLUGIN_PRAGMAS, mark_main_file, nullptr);
  register_callback(plugin_name, PLUGIN_INCLUDE_FILE, mark_included_file, nullptr);
}

} // namespace papiinstr
