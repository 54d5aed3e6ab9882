#include "cli/view/source.h"

#include "cli/base/text.h"

#include <string.h>
#include <sys/stat.h>

static char **split_lines(const char *text) {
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

static bool hashes_to(const GString *text, const char *hash) {
  g_autofree char *digits =
      g_compute_checksum_for_data(G_CHECKSUM_MD5, (guchar *)text->str, text->len);
  return *hash == 'm' && g_ascii_strcasecmp(hash + 1, digits) == 0;
}

/* A checkout or an editor may have changed the line breaks or the byte order mark. */
static bool is_same_text(const char *bytes, size_t size, const char *hash) {
  g_autoptr(GString) text = g_string_new_len(bytes, (gssize)size);
  if (hashes_to(text, hash))
    return true;
  g_auto(GStrv) pieces =
      g_regex_split_simple("\r\n?|\n", bytes + text_mark_size(bytes), G_REGEX_RAW, 0);
  for (int variant = 0; variant < 4; variant++) {
    g_autofree char *joined = g_strjoinv(variant & 1 ? "\r\n" : "\n", pieces);
    g_string_printf(text, "%s%s", variant & 2 ? "\xef\xbb\xbf" : "", joined);
    if (hashes_to(text, hash))
      return true;
  }
  return false;
}

/* Null if unknown. In a sum of builds from different versions of the file, "": no file has it. */
static const char *recorded_hash(const struct result *result, const char *name) {
  const char *hash = NULL;
  for (unsigned i = 0; i < result->sources->len; i++) {
    const struct source *source = result->sources->pdata[i];
    if (*source->hash && strcmp(source->file, name) == 0)
      hash = hash ? "" : source->hash;
  }
  return hash;
}

static bool is_newer_than_run(const char *path, const struct result *result) {
  int64_t start_ns = g_ascii_strtoll(result_fact(result, "start_ns"), NULL, 10);
  struct stat status;
  return start_ns > 0 && stat(path, &status) == 0 && status.st_mtime > start_ns / 1000000000;
}

/* The likeliest first: the recorded file, unless it was written after the run, and then under each
 * directory the longest trailing part of its name. */
static GPtrArray *candidates(const struct result *result, const char *name,
                             const GPtrArray *directories) {
  int position = is_newer_than_run(name, result) ? -1 : 0;
  GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
  for (unsigned i = 0; i < directories->len; i++)
    for (const char *part = name; part; part = strchr(part + (*part == '/'), '/'))
      g_ptr_array_add(paths, g_build_filename(directories->pdata[i], part, NULL));
  g_ptr_array_insert(paths, position, g_strdup(name));
  return paths;
}

struct source_text *source_text_find(const struct result *result, const char *name,
                                     const GPtrArray *directories) {
  struct source_text *text = g_new0(struct source_text, 1);
  const char *hash = recorded_hash(result, name);
  const char *cause = "could not be read";
  g_autoptr(GPtrArray) paths = candidates(result, name, directories);
  for (unsigned i = 0; i < paths->len; i++) {
    g_autofree char *bytes = NULL;
    size_t size;
    if (!g_file_test(paths->pdata[i], G_FILE_TEST_IS_REGULAR) ||
        !g_file_get_contents(paths->pdata[i], &bytes, &size, NULL))
      continue;
    cause = "has changed since it was compiled";
    if (hash && !is_same_text(bytes, size, hash))
      continue;
    text->lines = split_lines(bytes);
    text->line_count = g_strv_length(text->lines);
    if (!hash && is_newer_than_run(paths->pdata[i], result))
      text->problem =
          g_strdup_printf("%s is newer than the run, so its lines may have moved.", name);
    return text;
  }
  text->problem =
      hash && !*hash
          ? g_strdup_printf("The results were built from different versions of %s.", name)
          : g_strdup_printf(
                "%s %s; name a directory that has the compiled version with --source-dir.", name,
                cause);
  return text;
}

void source_text_free(struct source_text *text) {
  g_strfreev(text->lines);
  g_free(text->problem);
  g_free(text);
}
