#include "cli/base/text.h"

#include <fnmatch.h>
#include <glib.h>
#include <math.h>
#include <string.h>

char *text_printable(const char *text) {
  g_autofree char *valid = g_utf8_make_valid(text, -1);
  GString *printable = g_string_sized_new(strlen(valid));
  for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
    gunichar character = g_utf8_get_char(at);
    if (g_unichar_iscntrl(character))
      g_string_append_printf(printable, "\\x%02x", character);
    else
      g_string_append_unichar(printable, character);
  }
  return g_string_free(printable, FALSE);
}

static size_t character_width(const char *at) {
  if ((unsigned char)*at < 0x80)
    return 1;
  gunichar character = g_utf8_get_char(at);
  if (g_unichar_iszerowidth(character))
    return 0;
  return g_unichar_iswide(character) ? 2 : 1;
}

size_t text_width(const char *text) {
  size_t width = 0;
  for (const char *at = text; *at; at = g_utf8_next_char(at))
    width += character_width(at);
  return width;
}

char *text_shorten(const char *text, size_t width) {
  size_t remaining = text_width(text);
  if (remaining <= width)
    return g_strdup(text);
  size_t room = width > 2 ? width - 2 : 0;
  size_t used = 0;
  const char *head_end = text;
  for (; used + character_width(head_end) <= room / 2; head_end = g_utf8_next_char(head_end))
    used += character_width(head_end);
  const char *tail = head_end;
  for (; remaining > room; tail = g_utf8_next_char(tail))
    remaining -= character_width(tail);
  return g_strdup_printf("%.*s..%s", (int)(head_end - text), text, tail);
}

char *text_place(const char *file, int64_t line) {
  const char *slash = strrchr(file, '/');
  const char *name = slash ? slash + 1 : file;
  return *name && line > 0 ? g_strdup_printf("%s:%" G_GINT64_FORMAT, name, line) : g_strdup(name);
}

static char *scaled(double value, const char *const *units) {
  if (isnan(value))
    return g_strdup("-");
  for (; fabs(value) >= 999.5 && units[1]; units++)
    value /= 1000;
  int decimals = (fabs(value) < 99.95) + (fabs(value) < 9.995);
  return g_strdup_printf("%.*f%s", value == 0 ? 0 : decimals, value, *units);
}

char *text_duration(double nanoseconds) {
  return scaled(nanoseconds, (const char *const[]){" ns", " us", " ms", " s", NULL});
}

char *text_count(double count) {
  if (fabs(count) < 1e5 && (count == floor(count) || fabs(count) >= 100))
    return g_strdup_printf("%.0f", count);
  if (fabs(count) < 0.01)
    return g_strdup_printf("%.2g", count);
  return scaled(count, (const char *const[]){"", "k", "M", "G", "T", "P", NULL});
}

bool text_is_time(const char *column) {
  return g_str_has_suffix(column, "_ns") ||
         fnmatch("*@(TASK|CPU)[-_]CLOCK?(:*)", column, FNM_EXTMATCH | FNM_CASEFOLD) == 0;
}

char *text_figure(const char *column, double value) {
  return text_is_time(column) ? text_duration(value) : text_count(value);
}

size_t text_mark_size(const char *text) {
  static const char mark[] = "\xef\xbb\xbf";
  return strncmp(text, mark, strlen(mark)) == 0 ? strlen(mark) : 0;
}
