#include "cli/report/sources.h"

#include "cli/base/terminal.h"
#include "cli/view/source.h"

struct sources sources_new(const struct result *result, const GPtrArray *directories) {
  return (struct sources){
      result, directories,
      g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)source_text_free)};
}

const char *sources_line(struct sources *sources, struct place place) {
  if (place.line <= 0 || !*place.file)
    return NULL;
  struct source_text *text = g_hash_table_lookup(sources->texts, place.file);
  if (!text) {
    text = source_text_find(sources->result, place.file, sources->directories);
    g_hash_table_insert(sources->texts, (char *)place.file, text);
    if (text->problem)
      terminal_line(STYLE_BAD, "%s", text->problem);
  }
  return place.line <= text->line_count ? text->lines[place.line - 1] : NULL;
}

void sources_clear(struct sources *sources) {
  g_hash_table_unref(sources->texts);
}
