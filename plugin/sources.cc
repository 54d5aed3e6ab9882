#include "plugin/sources.h"

#include "plugin/file_names.h"
#include "plugin/line_directives.h"
#include "plugin/source_text.h"

namespace papiinstr {
namespace {

/* For each recorded file, a name by which the compiler opens it. */
std::unordered_map<std::string, std::string> names;

std::unordered_map<std::string, unsigned> positions;
std::string list;

place place_in(const char *name, unsigned line) {
  const std::string &file = names.try_emplace(recorded_file(name), name).first->first;
  return {absolute_file(name), file, file.empty() ? 0 : line};
}

place find_place(const line_map_ordinary *map, unsigned line) {
  const char *named = map->to_file, *compiled = compiled_file(map);
  if (!compiled)
    return place_in(named, line);
  const std::string name = find_named_file(named, compiled);
  const source_text *text = text_of(name);
  if (text && line >= 1 && line <= text->line_starts.size() &&
      absolute_file(name.c_str()) != absolute_file(compiled))
    return place_in(name.c_str(), line);
  const unsigned real_line = compiled_line(map, line);
  return real_line ? place_in(compiled, real_line) : place_in(named, line);
}

} // namespace

place place_of(location_t location) {
  const line_map_ordinary *map = nullptr;
  location = linemap_resolve_location(line_table, location, LRK_MACRO_EXPANSION_POINT, &map);
  if (!map || !map->to_file)
    return place_in("", 0);
  static std::map<std::pair<location_t, unsigned>, place> known;
  const std::pair<location_t, unsigned> key = {map->start_location,
                                               SOURCE_LINE(map, get_pure_location(location))};
  const auto found = known.find(key);
  return (found != known.end() ? found : known.emplace(key, find_place(map, key.second)).first)
      ->second;
}

std::string_view text_up_to(location_t location) {
  location = linemap_resolve_location(line_table, location, LRK_SPELLING_LOCATION, nullptr);
  const place at = place_of(location);
  const source_text *text = text_of(names[at.file]);
  if (!text || !at.line || at.line > text->line_starts.size())
    return "";
  const size_t end = text->line_starts[at.line - 1] + LOCATION_COLUMN(location);
  return std::string_view(text->bytes).substr(0, end);
}

unsigned list_source(const std::string &file) {
  if (file.empty())
    return 0;
  const auto [entry, added] = positions.try_emplace(file, positions.size());
  if (added) {
    const source_text *text = text_of(names[file]);
    list += file + '\0' + (text ? text->hash : "") + '\0';
  }
  return entry->second;
}

std::string listed_sources() {
  return list;
}

} // namespace papiinstr
