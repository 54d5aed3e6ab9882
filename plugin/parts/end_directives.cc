#include "plugin/parts/end_directives.h"

#include "plugin/source_text.h"
#include "plugin/sources.h"

namespace papiinstr {
namespace {

using keywords = std::initializer_list<const char *>;

/* What follows the sentinel of either source form, in lower case and without blanks. */
std::string directive_on(const source_text &text, unsigned line) {
  std::string found;
  for (size_t at = text.line_starts[line - 1]; at < text.bytes.size() && text.bytes[at] != '\n';
       at++)
    if (!ISSPACE(text.bytes[at]))
      found += TOLOWER(text.bytes[at]);
  const bool is_directive =
      found.size() > 5 && strchr("!c*", found[0]) && found.compare(1, 4, "$omp") == 0;
  return is_directive ? found.substr(5) : "";
}

/* gfortran has read the whole file by now, so some map has the line. */
location_t lines_below(location_t start, unsigned count) {
  const expanded_location from = expand_location(start);
  const line_map_ordinary *map = linemap_check_ordinary(linemap_lookup(line_table, start));
  const linenum_type wanted = from.line + count;
  for (const line_map_ordinary *next = map + 1; next <= LINEMAPS_LAST_ORDINARY_MAP(line_table);
       next++) {
    if (!LINEMAP_FILE(next) || strcmp(LINEMAP_FILE(next), from.file) != 0)
      continue;
    if (next->to_line > wanted || next->to_line < map->to_line)
      break;
    map = next;
  }
  return linemap_position_for_line_and_column(line_table, map, wanted, 1);
}

/* The `end` may be left out, which shows when the next construct of the kind comes first. */
location_t end_of(location_t start, keywords kinds) {
  const place from = place_of(start);
  const source_text *text = lang_GNU_Fortran() && from.line ? text_of(from.path) : nullptr;
  for (unsigned line = from.line + 1; text && line <= text->line_starts.size(); line++) {
    const std::string directive = directive_on(*text, line);
    for (const std::string kind : kinds) {
      if (directive.rfind(kind, 0) == 0)
        return start;
      if (directive.rfind("end" + kind, 0) == 0)
        return lines_below(LOCATION_LOCUS(start), line - from.line);
    }
  }
  return start;
}

} // namespace

location_t end_of_region(location_t start) {
  return end_of(start, {"parallel"});
}

location_t end_of_shared_work(location_t start) {
  return end_of(start, {"do", "sections", "single", "workshare", "scope"});
}

} // namespace papiinstr
