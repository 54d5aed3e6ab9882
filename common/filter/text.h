/* What the filter's parsers share: words, the "C" locale and error messages. */
#ifndef PAPIINSTR_COMMON_FILTER_TEXT_H
#define PAPIINSTR_COMMON_FILTER_TEXT_H

#include "common/filter/filter.h"

#include <locale.h>
#include <stddef.h>

/* A filter means the same whatever locale the compiler or the measured program has chosen. glibc
 * hands out one static object for "C", so this neither allocates nor fails. */
static inline locale_t pi_filter_locale(void) {
  return newlocale(LC_ALL_MASK, "C", (locale_t)0);
}

/* Whether the `length` bytes at `text` spell `word`, in any letter case. */
bool pi_filter_is_word(const char *text, size_t length, const char *word);

/* Sets error->cause and returns false. */
__attribute__((format(printf, 2, 3))) bool pi_filter_fail(struct pi_filter_error *error,
                                                          const char *format, ...);

/* The whole file as a string, or null. */
char *pi_filter_read(struct pi_arena *arena, const char *path, struct pi_filter_error *error);

/* Rewrites `text` so that a space is the only blank and '\n' the only line end. */
bool pi_filter_normalize(char *text, struct pi_filter_error *error);

static inline char *pi_filter_skip_spaces(char *text) {
  while (*text == ' ')
    text++;
  return text;
}

#endif
