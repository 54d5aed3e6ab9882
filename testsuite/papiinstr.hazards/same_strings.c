/* Prints each call in which a function of the static runtime's differs from the C library's. */
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define OWN(name) extern __typeof__(name) own_##name
OWN(memmove), own_memcpy;
OWN(mempcpy);
OWN(memset);
OWN(memcmp);
OWN(memchr);
OWN(memmem);
OWN(strnlen);
OWN(stpcpy);
OWN(strcmp), own_strcasecmp;
OWN(strncmp), own_strncasecmp;
OWN(strchr), own_strchrnul, own_strrchr;
OWN(strstr), own_strpbrk;
OWN(basename), own_secure_getenv;
OWN(strspn), own_strcspn;
OWN(strsep);
OWN(snprintf);

static char out[64];

static void fill(const char *text) {
  for (size_t i = 0; i < sizeof out; i++)
    out[i] = (char)('A' + i);
  memcpy(out, text, strlen(text) + 1);
}

static long sign(long value) {
  return (value > 0) - (value < 0);
}

#define SAME_AS(view, name, ...)                                                                   \
  do {                                                                                             \
    char *rest = out, expected[sizeof out];                                                        \
    fill(a);                                                                                       \
    long value = view((long)name(__VA_ARGS__));                                                    \
    char *expected_rest = rest;                                                                    \
    memcpy(expected, out, sizeof out);                                                             \
    fill(a);                                                                                       \
    rest = out;                                                                                    \
    if (view((long)own_##name(__VA_ARGS__)) != value || rest != expected_rest ||                   \
        memcmp(expected, out, sizeof out) != 0)                                                    \
      printf("line %d with \"%s\", \"%s\", %zu\n", __LINE__, a, b, n);                             \
  } while (0)
#define SAME(...) SAME_AS(, __VA_ARGS__)

static void compare_memory(const char *a, const char *b, size_t n) {
  SAME(memmove, out + strlen(b), out + 3, n);
  SAME(memcpy, out + 33, out + 1, n);
  SAME(mempcpy, out + 33, out, n);
  SAME(memset, out + 1, *b, n);
  SAME_AS(sign, memcmp, out, b, n < strlen(b) ? n : strlen(b));
  SAME(memchr, out, *b, n);
  SAME(memmem, out, n, b, strlen(b));
}

static void compare_texts(const char *a, const char *b, size_t n) {
  SAME(strnlen, a, n);
  SAME(stpcpy, out, b);
  SAME_AS(sign, strcmp, a, b);
  SAME_AS(sign, strcasecmp, a, b);
  SAME_AS(sign, strncmp, a, b, n);
  SAME_AS(sign, strncasecmp, a, b, n);
  SAME(secure_getenv, a);
}

static void compare_searches(const char *a, const char *b, size_t n) {
  SAME(strchr, a, *b);
  SAME(strchrnul, a, *b);
  SAME(strrchr, a, *b);
  SAME(strstr, a, b);
  SAME(strpbrk, a, b);
  SAME(basename, a);
  SAME(strspn, a, b);
  SAME(strcspn, a, b);
  SAME(strsep, &rest, b);
}

static void compare_formats(const char *a, const char *b, size_t n) {
  SAME(snprintf, out, 3 * n, "%s|%.*s|%.2s|%-5s|%5s%%%c", a, (int)n, b, a, b, a, 'x');
  SAME(snprintf, out, 3 * n, "%d %ld %03d %llu", -(int)n, LONG_MIN, 3 - (int)n, ULLONG_MAX);
  SAME(snprintf, out, 3 * n, "%#lx %016llx %02X %6u %zu", n, ~0ULL >> n, (unsigned)n, 7U, n);
}

int main(void) {
  static const char *const texts[] = {
      "", "a", "ab", "AB", "aab/b", "/", "b,", "PATH", "PAT", "\xe9t/", "a long, long text"};
  for (size_t i = 0; i < sizeof texts / sizeof *texts; i++)
    for (size_t j = 0; j < sizeof texts / sizeof *texts; j++)
      for (size_t n = 0; n < 21; n++) {
        compare_memory(texts[i], texts[j], n);
        compare_texts(texts[i], texts[j], n);
        compare_searches(texts[i], texts[j], n);
        compare_formats(texts[i], texts[j], n);
      }
}
