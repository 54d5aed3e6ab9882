/* snprintf for the static runtime, since the C library's calls string functions; see strings.c. It
 * has what the runtime uses: whole numbers, characters and strings. */
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#ifdef PI_STATIC_RUNTIME

struct formatter {
  char *out;
  size_t size, length;
  const char *format;
  va_list arguments;
};

struct field {
  bool is_left, has_zeros, has_base;
  size_t width, precision;
};

static void put(struct formatter *formatter, char letter) {
  if (++formatter->length < formatter->size)
    formatter->out[formatter->length - 1] = letter;
}

static void pad(struct formatter *formatter, char letter, size_t width, size_t length) {
  for (; length < width; length++)
    put(formatter, letter);
}

static void put_field(struct formatter *formatter, const struct field *field, const char *prefix,
                      const char *text, size_t length) {
  size_t whole = strlen(prefix) + length;
  pad(formatter, ' ', field->is_left || field->has_zeros ? 0 : field->width, whole);
  while (*prefix)
    put(formatter, *prefix++);
  pad(formatter, '0', field->has_zeros && !field->is_left ? field->width : 0, whole);
  while (length--)
    put(formatter, *text++);
  pad(formatter, ' ', field->is_left ? field->width : 0, whole);
}

static void put_number(struct formatter *formatter, const struct field *field, const char *prefix,
                       uint64_t value, char kind) {
  unsigned base = kind == 'x' || kind == 'X' ? 16 : 10;
  char digits[20], *end = digits + sizeof digits, *start = end;
  do
    *--start = (kind == 'X' ? "0123456789ABCDEF" : "0123456789abcdef")[value % base];
  while (value /= base);
  put_field(formatter, field, prefix, start, (size_t)(end - start));
}

static bool take(struct formatter *formatter, char letter) {
  bool is_next = *formatter->format == letter;
  formatter->format += is_next;
  return is_next;
}

// NOLINTBEGIN(clang-analyzer-valist.Uninitialized): it loses track of va_copy
static size_t take_count(struct formatter *formatter) {
  if (take(formatter, '*'))
    return (size_t)va_arg(formatter->arguments, int);
  size_t count = 0;
  while (*formatter->format >= '0' && *formatter->format <= '9')
    count = 10 * count + (size_t)(*formatter->format++ - '0');
  return count;
}

static void convert(struct formatter *formatter) {
  struct field field;
  field.is_left = take(formatter, '-');
  field.has_base = take(formatter, '#');
  field.has_zeros = take(formatter, '0');
  field.width = take_count(formatter);
  field.precision = take(formatter, '.') ? take_count(formatter) : SIZE_MAX;
  bool is_long = false;
  while (take(formatter, 'l') || take(formatter, 'z'))
    is_long = true;
  char kind = *formatter->format++;
  if (kind == 's') {
    const char *text = va_arg(formatter->arguments, const char *);
    put_field(formatter, &field, "", text, strnlen(text, field.precision));
  } else if (kind == 'd') {
    int64_t value =
        is_long ? va_arg(formatter->arguments, int64_t) : va_arg(formatter->arguments, int);
    put_number(formatter, &field, value < 0 ? "-" : "",
               value < 0 ? -(uint64_t)value : (uint64_t)value, kind);
  } else if (kind == 'u' || kind == 'x' || kind == 'X') {
    uint64_t value =
        is_long ? va_arg(formatter->arguments, uint64_t) : va_arg(formatter->arguments, unsigned);
    put_number(formatter, &field, field.has_base && value ? "0x" : "", value, kind);
  } else {
    put(formatter, kind == 'c' ? (char)va_arg(formatter->arguments, int) : kind);
  }
}
// NOLINTEND(clang-analyzer-valist.Uninitialized)

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
int vsnprintf(char *out, size_t size, const char *format, va_list arguments) {
  struct formatter formatter = {.out = out, .size = size, .format = format};
  va_copy(formatter.arguments, arguments);
  while (*formatter.format)
    if (take(&formatter, '%'))
      convert(&formatter);
    else
      put(&formatter, *formatter.format++);
  va_end(formatter.arguments);
  if (size)
    out[formatter.length < size ? formatter.length : size - 1] = '\0';
  return (int)formatter.length;
}

int snprintf(char *out, size_t size, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  int length = vsnprintf(out, size, format, arguments);
  va_end(arguments);
  return length;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

#endif
