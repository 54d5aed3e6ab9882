#include "cli/report/lines.h"

#include "cli/base/text.h"
#include "cli/report/sources.h"

/* Only lines that are shown get their text, so that no other file is read. */
struct quoted_line {
  struct place place;
  const char *text; /* may be null */
};

static char *line_detail(const struct line *line) {
  const struct quoted_line *quoted = line->item;
  g_autofree char *place = text_place(quoted->place.file, quoted->place.line);
  g_autofree char *text =
      g_strdelimit(g_strchug(g_strdup(quoted->text ? quoted->text : "")), "\t", ' ');
  return g_strchomp(g_strdup_printf("%s  %s", place, text));
}

bool view_lines(const struct result *result, const struct report_options *options) {
  static const struct listing_kind kind = {.title = "Lines",
                                           .count_heading = "count",
                                           .of_lines = true,
                                           .detail_heading = "line",
                                           .detail_need = NEED_ALWAYS,
                                           .detail = line_detail};
  struct listing listing = listing_new(result, options, &kind);
  g_autofree struct quoted_line *quoted = g_new0(struct quoted_line, result->lines->len);
  for (unsigned i = 0; i < result->lines->len; i++) {
    const struct source_line *row = result->lines->pdata[i];
    quoted[i].place = (struct place){row->source_file, row->line};
    listing_offer(&listing, row->function, &row->cost, &quoted[i]);
  }
  listing_keep_top(&listing);
  struct sources sources = sources_new(result, options->source_directories);
  for (unsigned i = 0; i < listing.lines->len; i++) {
    struct quoted_line *shown =
        (struct quoted_line *)g_array_index(listing.lines, struct line, i).item;
    shown->text = sources_line(&sources, shown->place);
  }
  bool printed = listing_finish(&listing, "");
  sources_clear(&sources);
  return printed;
}
