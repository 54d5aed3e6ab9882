#include "common/results/csv.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

void pi_csv_flush(struct pi_csv *csv) {
  csv->bytes += (uint64_t)(csv->next - csv->buffer);
  for (const char *from = csv->buffer; from < csv->next && !csv->error_number;) {
    ssize_t written = write(csv->fd, from, (size_t)(csv->next - from));
    if (written >= 0)
      from += written;
    else if (errno != EINTR)
      csv->error_number = errno;
  }
  csv->next = csv->buffer;
}

static size_t room(const struct pi_csv *csv) {
  return (size_t)(csv->buffer + PI_CSV_BUFFER_SIZE - csv->next);
}

static void put(struct pi_csv *csv, const char *bytes, size_t size) {
  for (size_t part; size > (part = room(csv)); bytes += part, size -= part) {
    csv->next = mempcpy(csv->next, bytes, part);
    pi_csv_flush(csv);
  }
  csv->next = mempcpy(csv->next, bytes, size);
}

/* Leaves room for a number after the separator, which may be none. */
static void put_separator(struct pi_csv *csv, char separator) {
  if (room(csv) <= PI_NUMBER_SIZE + 1)
    pi_csv_flush(csv);
  if (separator)
    *csv->next++ = separator;
}

static void start_cell(struct pi_csv *csv) {
  put_separator(csv, csv->in_row ? ',' : '\0');
  csv->in_row = true;
}

/* The eight digits of a number below 10^8, the first in the lowest byte, which is the first in
 * memory on both platforms. Each step halves all groups of digits at once. */
static inline uint64_t eight_digits(uint64_t number) {
  uint64_t fours = number / 10000 | number % 10000 << 32;
  uint64_t hundreds = fours * 10486 >> 20 & UINT64_C(0x7f0000007f);
  uint64_t twos = hundreds | (fours - 100 * hundreds) << 16;
  uint64_t tens = twos * 103 >> 10 & UINT64_C(0xf000f000f000f);
  return tens | (twos - 10 * tens) << 8;
}

static char *put_digits(char *out, uint64_t digits, unsigned skipped) {
  digits = (digits | UINT64_C(0x3030303030303030)) >> 8 * skipped;
  memcpy(out, &digits, sizeof digits);
  return out + sizeof digits - skipped;
}

static inline char *put_leading_digits(char *out, uint64_t number) {
  uint64_t digits = eight_digits(number);
  return put_digits(out, digits, (unsigned)__builtin_ctzll(digits | UINT64_C(1) << 56) / 8);
}

/* Most of the time of writing is spent here, and snprintf takes ten times as long. */
char *pi_format_number(char *out, uint64_t number) {
  const uint64_t group = 100000000;
  if (number < group)
    return put_leading_digits(out, number);
  uint64_t high = number / group;
  out = high < group
            ? put_leading_digits(out, high)
            : put_digits(put_leading_digits(out, high / group), eight_digits(high % group), 0);
  return put_digits(out, eight_digits(number % group), 0);
}

void pi_csv_more(struct pi_csv *csv, char separator, uint64_t number) {
  put_separator(csv, separator);
  csv->next = pi_format_number(csv->next, number);
}

void pi_csv_number(struct pi_csv *csv, int64_t number) {
  start_cell(csv);
  if (number > 9)
    csv->next = pi_format_number(csv->next, (uint64_t)number);
  else if (number >= 0)
    *csv->next++ = (char)('0' + number);
}

/* The length of the UTF-8 character at `text`, or 0 if there is none. The kernel cuts thread names
 * in mid-character, and file names can be any bytes; mbrlen would follow the program's locale. */
static size_t character_size(const unsigned char *text) {
  unsigned lead = text[0];
  if (lead < 0x80)
    return 1;
  size_t size = lead < 0xc2 ? 0 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : lead < 0xf5 ? 4 : 0;
  unsigned lowest = lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80;
  unsigned highest = lead == 0xed ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf;
  for (size_t i = 1; i < size; i++, lowest = 0x80, highest = 0xbf)
    if (text[i] < lowest || text[i] > highest)
      return 0;
  return size;
}

static void put_escaped(struct pi_csv *csv, const char *text) {
  static const char replacement[] = "\xef\xbf\xbd";
  while (*text) {
    size_t size = character_size((const unsigned char *)text);
    if (*text == '"')
      put(csv, text, 1);
    put(csv, size ? text : replacement, size ? size : strlen(replacement));
    text += size ? size : 1;
  }
}

static bool is_blank(char character) {
  return character == ' ' || character == '\t';
}

static bool starts_formula(char character) {
  return character && strchr("=+-@\t\r'", character);
}

void pi_csv_joined(struct pi_csv *csv, const char *first, const char *second, const char *third) {
  const char *parts[] = {first, second, third};
  char head = '\0', tail = '\0';
  bool quoted = false;
  for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) {
    for (const char *at = parts[i]; *at; tail = *at++) {
      head = head ? head : *at;
      quoted |= *at == ',' || *at == '"' || *at == '\r' || *at == '\n';
    }
  }
  quoted |= is_blank(head) || is_blank(tail); /* readers trim a cell that is not quoted */
  start_cell(csv);
  put(csv, "\"", quoted);
  put(csv, "'", starts_formula(head));
  for (size_t i = 0; i < sizeof parts / sizeof *parts; i++)
    put_escaped(csv, parts[i]);
  put(csv, "\"", quoted);
}

typedef signed char block __attribute__((vector_size(16)));

/* Whether any byte is a comma, a double quote, below a space or past ASCII. A block of letters
 * follows the text. */
static bool needs_care(const char *text, size_t size) {
  block found = {0}, bytes;
  for (size_t at = 0; at < size; at += sizeof bytes) {
    memcpy(&bytes, text + at, sizeof bytes);
    found |= (bytes < ' ') | (bytes == ',') | (bytes == '"');
  }
  uint64_t halves[2];
  memcpy(halves, &found, sizeof halves);
  return halves[0] | halves[1];
}

/* Nearly all text is plain, so it is copied first and looked at there. */
void pi_csv_text(struct pi_csv *csv, const char *text) {
  if (!*text) {
    start_cell(csv);
    return;
  }
  size_t size = strlen(text);
  /* The tests of its first byte cover a blank and all that starts a formula. */
  if (size + sizeof(block) < room(csv) && *text > '-' && *text != '=' && *text != '@' &&
      text[size - 1] != ' ') {
    *csv->next = ',';
    char *start = csv->next + csv->in_row, *end = mempcpy(start, text, size);
    memset(end, 'a', sizeof(block));
    if (!needs_care(start, size)) {
      csv->next = end;
      csv->in_row = true;
      return;
    }
  }
  if (*text == '-' && size > 1 && !text[1 + strspn(text + 1, "0123456789")]) { /* no formula */
    start_cell(csv);
    put(csv, text, size);
    return;
  }
  pi_csv_joined(csv, text, "", "");
}

bool pi_csv_repeat(struct pi_csv *csv, struct pi_csv_span span) {
  size_t size = span.end - span.start;
  if (!size || span.start < csv->bytes || size > room(csv))
    return false;
  csv->next = mempcpy(csv->next, csv->buffer + (span.start - csv->bytes), size);
  csv->in_row = true;
  return true;
}

void pi_csv_end_row(struct pi_csv *csv) {
  put_separator(csv, '\n');
  csv->in_row = false;
  csv->rows++;
}
