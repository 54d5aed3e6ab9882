#include "runtime/output/csv.h"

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

/* Traces spend most of their time here, and snprintf takes several times as long. */
static char *format_number(char *out, uint64_t number) {
  static const char pairs[] = "00010203040506070809101112131415161718192021222324"
                              "25262728293031323334353637383940414243444546474849"
                              "50515253545556575859606162636465666768697071727374"
                              "75767778798081828384858687888990919293949596979899";
  unsigned length = 1;
  for (uint64_t limit = 10; length < PI_NUMBER_SIZE && number >= limit; limit *= 10)
    length++;
  char *at = out + length;
  for (; number >= 10; number /= 100)
    memcpy(at -= 2, pairs + 2 * (number % 100), 2);
  if (at > out)
    *out = (char)('0' + number);
  return out + length;
}

void pi_csv_number(struct pi_csv *csv, uint64_t number) {
  start_cell(csv);
  csv->next = format_number(csv->next, number);
}

void pi_csv_list_number(struct pi_csv *csv, uint64_t number, bool first) {
  put_separator(csv, first ? '\0' : ' ');
  csv->next = format_number(csv->next, number);
}

void pi_csv_empty(struct pi_csv *csv) {
  start_cell(csv);
}

void pi_csv_names(struct pi_csv *csv, const char *names) {
  start_cell(csv);
  put(csv, names, strlen(names));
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

static bool is_ascii(const char *text, size_t size) {
  uint64_t bits = 0;
  size_t i = 0;
  for (uint64_t word; i + sizeof word <= size; i += sizeof word) {
    memcpy(&word, text + i, sizeof word);
    bits |= word;
  }
  for (; i < size; i++)
    bits |= (unsigned char)text[i];
  return !(bits & UINT64_C(0x8080808080808080));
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

void pi_csv_text(struct pi_csv *csv, const char *text) {
  start_cell(csv);
  size_t plain = strcspn(text, ",\"\r\n");
  /* Readers trim a cell that is not quoted. */
  bool padded = plain && (strchr(" \t", text[0]) || strchr(" \t", text[plain - 1]));
  bool quoted = text[plain] != '\0' || padded;
  if (quoted)
    put(csv, "\"", 1);
  if (*text && strchr("=+-@\t\r'", *text))
    put(csv, "'", 1);
  if (!quoted && is_ascii(text, plain))
    put(csv, text, plain);
  else
    put_escaped(csv, text);
  if (quoted)
    put(csv, "\"", 1);
}

static uint64_t position(const struct pi_csv *csv) {
  return csv->bytes + (uint64_t)(csv->next - csv->buffer);
}

void pi_csv_repeated(struct pi_csv *csv, const void *subject,
                     void (*write_cells)(struct pi_csv *csv, const void *subject)) {
  size_t size = csv->last_cells.end - csv->last_cells.start;
  if (subject == csv->last_cells.subject && csv->last_cells.start >= csv->bytes &&
      size <= room(csv)) {
    csv->next = mempcpy(csv->next, csv->buffer + (csv->last_cells.start - csv->bytes), size);
    csv->in_row = true;
    return;
  }
  csv->last_cells.subject = subject;
  csv->last_cells.start = position(csv);
  write_cells(csv, subject);
  csv->last_cells.end = position(csv);
}

void pi_csv_end_row(struct pi_csv *csv) {
  put_separator(csv, '\n');
  csv->in_row = false;
  csv->rows++;
}
