/* The string functions of the static runtime. In a static program, one of the program's own takes
 * the place of the C library's altogether. These are hidden, as those of system_calls.c are. */
#include "runtime/base/modules.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifdef PI_STATIC_RUNTIME
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)

/* C23 makes macros of these. */
#undef memchr
#undef strchr
#undef strpbrk
#undef strrchr
#undef strstr

typedef uint64_t __attribute__((may_alias, aligned(1))) any_word;

void *memmove(void *to, const void *from, size_t size) {
  char *out = to;
  const char *in = from;
  if ((uintptr_t)to - (uintptr_t)from < size) {
    while (size--)
      out[size] = in[size];
    return to;
  }
  size_t at = 0;
  for (; at + sizeof(any_word) <= size; at += sizeof(any_word))
    *(any_word *)(out + at) = *(const any_word *)(in + at);
  for (; at < size; at++)
    out[at] = in[at];
  return to;
}

void *memcpy(void *to, const void *from, size_t size) {
  return memmove(to, from, size);
}

void *mempcpy(void *to, const void *from, size_t size) {
  return (char *)memmove(to, from, size) + size;
}

void *memset(void *to, int byte, size_t size) {
  char *out = to;
  for (; size >= sizeof(any_word); size -= sizeof(any_word), out += sizeof(any_word))
    *(any_word *)out = (unsigned char)byte * (UINT64_MAX / UINT8_MAX);
  while (size--)
    *out++ = (char)byte;
  return to;
}

int memcmp(const void *first, const void *second, size_t size) {
  for (const unsigned char *a = first, *b = second; size--; a++, b++)
    if (*a != *b)
      return *a - *b;
  return 0;
}

void *memchr(const void *bytes, int byte, size_t size) {
  for (const char *at = bytes; size--; at++)
    if (*at == (char)byte)
      return (void *)at;
  return NULL;
}

void *memmem(const void *bytes, size_t size, const void *part, size_t part_size) {
  for (size_t at = 0; at + part_size <= size; at++)
    if (memcmp((const char *)bytes + at, part, part_size) == 0)
      return (char *)bytes + at;
  return NULL;
}

size_t strnlen(const char *text, size_t most) {
  size_t length = 0;
  while (length < most && text[length])
    length++;
  return length;
}

size_t strlen(const char *text) {
  return (size_t)(strchrnul(text, '\0') - text);
}

char *stpcpy(char *to, const char *from) {
  return (char *)mempcpy(to, from, strlen(from) + 1) - 1;
}

char *strcpy(char *to, const char *from) {
  return memcpy(to, from, strlen(from) + 1);
}

static int folded(char letter, bool folds) {
  return (unsigned char)letter + (folds && letter >= 'A' && letter <= 'Z' ? 'a' - 'A' : 0);
}

static int compare(const char *a, const char *b, size_t most, bool folds) {
  for (; most && *a && folded(*a, folds) == folded(*b, folds); most--)
    a++, b++;
  return most ? folded(*a, folds) - folded(*b, folds) : 0;
}

int strcmp(const char *a, const char *b) {
  return compare(a, b, SIZE_MAX, false);
}

int strncmp(const char *a, const char *b, size_t most) {
  return compare(a, b, most, false);
}

int strcasecmp(const char *a, const char *b) {
  return compare(a, b, SIZE_MAX, true);
}

int strncasecmp(const char *a, const char *b, size_t most) {
  return compare(a, b, most, true);
}

char *strchrnul(const char *text, int letter) {
  while (*text && *text != (char)letter)
    text++;
  return (char *)text;
}

char *strchr(const char *text, int letter) {
  char *found = strchrnul(text, letter);
  return *found == (char)letter ? found : NULL;
}

char *strrchr(const char *text, int letter) {
  for (size_t at = strlen(text) + 1; at--;)
    if (text[at] == (char)letter)
      return (char *)text + at;
  return NULL;
}

char *strstr(const char *text, const char *part) {
  return memmem(text, strlen(text), part, strlen(part));
}

char *basename(const char *path) {
  char *slash = strrchr(path, '/');
  return slash ? slash + 1 : (char *)path;
}

static size_t span(const char *text, const char *set, bool is_in_set) {
  size_t length = 0;
  while (text[length] && (*strchrnul(set, text[length]) != '\0') == is_in_set)
    length++;
  return length;
}

size_t strspn(const char *text, const char *set) {
  return span(text, set, true);
}

size_t strcspn(const char *text, const char *set) {
  return span(text, set, false);
}

char *strpbrk(const char *text, const char *set) {
  text += strcspn(text, set);
  return *text ? (char *)text : NULL;
}

char *strsep(char **rest, const char *separators) {
  char *start = *rest;
  if (start && (*rest = strpbrk(start, separators)))
    *(*rest)++ = '\0';
  return start;
}

char *secure_getenv(const char *name) {
  size_t length = strlen(name);
  for (char **entry = pi_auxiliary_value(AT_SECURE) ? NULL : __environ; entry && *entry; entry++)
    if (strncmp(*entry, name, length) == 0 && (*entry)[length] == '=')
      return *entry + length + 1;
  return NULL;
}

/* The C library has these under a second name, and they call nothing that has only one. */
#define BY_OTHER_NAME(type, name)                                                                  \
  type other_##name(const char *, char **, int, int) __asm__("__" #name "_internal");              \
  type name(const char *text, char **end, int base) {                                              \
    return other_##name(text, end, base, 0);                                                       \
  }

BY_OTHER_NAME(long, strtol)
BY_OTHER_NAME(long long, strtoll)
BY_OTHER_NAME(unsigned long, strtoul)
BY_OTHER_NAME(unsigned long long, strtoull)

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
#endif
