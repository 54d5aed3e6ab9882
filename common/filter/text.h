/* What the filter's parsers share: reading, words, paths and the "C" locale. */
#ifndef PAPIINSTR_COMMON_FILTER_TEXT_H
#define PAPIINSTR_COMMON_FILTER_TEXT_H

#include "common/arena.h"
#include "common/filter/error.h"

#include <locale.h>
#include <stddef.h>

/* A filter means the same whatever locale the compiler or the measured program has chosen. glibc
 * hands out one static object for "C", so this neither allocates nor fails. */
static inline locale_t pi_filter_locale(void) {
  return newlocale(LC_ALL_MASK, "C", (locale_t)0);
}

/* Whether the `length` bytes at `text` spell `word`, in any letter case. */
bool pi_filter_is_word(const char *text, size_t length, const char *word);

/* The whole file as a string, or null. */
char *pi_filter_read(struct pi_arena *arena, const char *path, struct pi_filter_error *error);

/* Rewrites `text` so that a space is the only blank and '\n' the only line end. */
bool pi_filter_normalize(char *text, struct pi_filter_error *error);

/* Drops the spaces at both ends. */
char *pi_filter_trim(char *text);

/* A glob for files that fits their real paths: without a leading ./ or ../, and with the symbolic
 * links resolved as far as it is an absolute path. */
const char *pi_filter_path_pattern(struct pi_arena *arena, const char *glob);

#endif
