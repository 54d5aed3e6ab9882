/* String functions that count their calls, and forbid any after the report. */
#include <stddef.h>
#include <stdio.h>
#include <unistd.h>

static int calls, has_reported;

static void count(void) {
  if (has_reported)
    __builtin_trap();
  calls++;
}

void report_string_calls(void) {
  dprintf(STDOUT_FILENO, "%d\n", calls);
  has_reported = 1;
}

size_t strlen(const char *text) {
  size_t length = 0;
  for (count(); text[length];)
    length++;
  return length;
}

int strncmp(const char *a, const char *b, size_t most) {
  for (count(); most && *a && *a == *b; most--)
    a++, b++;
  return most ? *a - *b : 0;
}

int strcmp(const char *a, const char *b) {
  return strncmp(a, b, (size_t)-1);
}

void *memcpy(void *to, const void *from, size_t size) {
  for (count(); size--;)
    ((char *)to)[size] = ((const char *)from)[size];
  return to;
}

void *memset(void *to, int byte, size_t size) {
  for (count(); size--;)
    ((char *)to)[size] = (char)byte;
  return to;
}
