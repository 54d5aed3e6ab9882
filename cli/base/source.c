#include "cli/base/source.h"

#include "cli/base/text.h"

#include <glib.h>
#include <string.h>

char **source_lines(const char *path) {
  g_autofree char *text = NULL;
  if (!g_file_test(path, G_FILE_TEST_IS_REGULAR) || !g_file_get_contents(path, &text, NULL, NULL))
    return NULL;
  GPtrArray *lines = g_ptr_array_new();
  for (const char *line = text + text_mark_size(text); *line;) {
    const char *end = line + strcspn(line, "\r\n");
    g_ptr_array_add(lines, g_strchomp(g_strndup(line, (size_t)(end - line))));
    line = end + (*end == '\r');
    line += *line == '\n';
  }
  g_ptr_array_add(lines, NULL);
  return (char **)g_ptr_array_free(lines, FALSE);
}
