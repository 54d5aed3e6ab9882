#include "plugin/line_directives.h"

#include "plugin/source_text.h"

namespace papiinstr {
namespace {

/* One reading of a file. */
struct inclusion {
  const char *name;
  inclusion *includer;
  std::map<std::pair<std::string_view, unsigned>, unsigned> times_named;
};

/* The directive that a map goes back to: the `repeat`th in its file to name `line`, from 0. */
struct origin {
  inclusion *file;
  unsigned line, repeat;
};

/* GCC also starts a map when lines outgrow the columns of the last. */
bool only_continues(const line_map_ordinary *map) {
  const line_map_ordinary *last = map - 1;
  return map->reason == LC_RENAME && last->to_file && strcmp(map->to_file, last->to_file) == 0 &&
         map->to_line >= SOURCE_LINE(last, map->start_location - 1);
}

class origins {
public:
  const origin &of(const line_map_ordinary *map) {
    const line_map_ordinary *first = LINEMAPS_ORDINARY_MAP_AT(line_table, 0);
    while (first + by_map.size() <= map)
      add(first + by_map.size());
    return by_map[map - first];
  }

private:
  void add(const line_map_ordinary *map) {
    if (map->reason == LC_ENTER || open.empty()) {
      files.push_back({map->to_file, open.empty() ? nullptr : open.back().file, {}});
      open.push_back({&files.back(), 0, 0});
      start_at(map);
    } else if (map->reason == LC_LEAVE) {
      open.resize(std::max<size_t>(open.size() - 1, 1));
    } else if (map->to_file && !only_continues(map)) {
      start_at(map);
    }
    by_map.push_back(open.back());
  }

  void start_at(const line_map_ordinary *map) {
    inclusion *file = open.back().file;
    /* After <built-in> and <command-line>, the main file starts over. */
    if (map->to_file[0] == '<')
      file->times_named.clear();
    open.back() = {file, map->to_line, file->times_named[{map->to_file, map->to_line}]++};
  }

  std::deque<inclusion> files;
  std::vector<origin> open, by_map;
};

const origin &origin_of(const line_map_ordinary *map) {
  static origins known;
  return known.of(map);
}

} // namespace

const char *compiled_file(const line_map_ordinary *map) {
  /* Line markers can claim that a file was included. */
  const inclusion *file = origin_of(map).file;
  while (file && !text_of(file->name))
    file = file->includer;
  return file ? file->name : nullptr;
}

/* Goes by the directive with a macro that may have started the map, if there is just one. */
static unsigned line_after_macro(const line_map_ordinary *map, unsigned distance) {
  std::vector<unsigned> lines;
  for (const line_directive &next : text_of(compiled_file(map))->directives)
    if (next.has_macro && distance < next.length &&
        (next.name.empty() || next.name == map->to_file))
      lines.push_back(next.real_line + distance);
  return lines.size() == 1 ? lines[0] : 0;
}

unsigned compiled_line(const line_map_ordinary *map, unsigned line) {
  const origin &from = origin_of(map);
  /* Not every directive starts a map (in Fortran), and not every map has a directive (after the
   * preprocessor). Then the one that names the nearest line above is the likeliest. */
  const line_directive *own = nullptr, *nearest = nullptr;
  unsigned repeat = 0;
  for (const line_directive &next : text_of(compiled_file(map))->directives) {
    const bool is_own = !next.has_macro && next.line == from.line && repeat <= from.repeat;
    const bool is_nearer = next.covers(line) && (!nearest || next.line > nearest->line);
    if ((!is_own && !is_nearer) || next.name != map->to_file)
      continue;
    repeat += is_own;
    own = is_own ? &next : own;
    nearest = is_nearer ? &next : nearest;
  }
  const line_directive *found = own && (own->covers(line) || !nearest) ? own : nearest;
  return found ? found->real_line + (line - found->line) : line_after_macro(map, line - from.line);
}

} // namespace papiinstr
