#include "cli/result/sheet.h"

#include "cli/base/message.h"
#include "cli/result/cost.h"
#include "cli/base/text.h"

#include <csv.h>
#include <errno.h>
#include <glib.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

#define MOST_OPENINGS 1000
#define GROUP_DIGITS 8 /* are read at once, so the text has room for that past its end */
#define MOST_DIGITS 19 /* of 2^63 - 1; as many nines still fit an unsigned word */

struct sheet {
  const char *path;
  const struct sheet_handler *handler;
  GPtrArray *names; /* empty until the header is read */
  size_t row_number;
  int64_t rows, bytes; /* read so far */
  int last_terminator;
  /* The current row: its cells, each ended by a null, and where each starts and the last ends. */
  char *text;
  size_t text_size, text_capacity;
  size_t *starts;
  size_t cell_count, cell_capacity;
};

void sheet_die(const struct sheet *sheet, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *cause = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  die("%s, row %zu: %s", sheet->path, sheet->row_number, cause);
}

int sheet_column_count(const struct sheet *sheet) {
  return (int)sheet->names->len;
}

const char *sheet_column_name(const struct sheet *sheet, int column) {
  return sheet->names->pdata[column];
}

int sheet_optional_column(const struct sheet *sheet, const char *name) {
  int found = NO_COLUMN;
  for (int column = 0; column < sheet_column_count(sheet); column++) {
    if (g_ascii_strcasecmp(sheet_column_name(sheet, column), name) != 0)
      continue;
    if (found != NO_COLUMN)
      sheet_die(sheet, "two columns are named '%s'", name);
    found = column;
  }
  return found;
}

int sheet_column(const struct sheet *sheet, const char *name) {
  int column = sheet_optional_column(sheet, name);
  if (column == NO_COLUMN)
    sheet_die(sheet, "the header has no column '%s'; it must be the first row", name);
  return column;
}

const char *sheet_text(const struct sheet *sheet, int column) {
  if (column == NO_COLUMN)
    return "";
  const char *text = sheet->text + sheet->starts[column];
  return text + (*text == '\'');
}

const char *sheet_word(const struct sheet *sheet, int column) {
  char *text = (char *)sheet_text(sheet, column);
  for (char *letter = text; *letter; letter++)
    if (g_ascii_isupper(*letter))
      *letter = g_ascii_tolower(*letter);
  return text;
}

__attribute__((noreturn)) static void reject_number(const struct sheet *sheet, int column) {
  const char *text = sheet_text(sheet, column);
  const char *cause = "is not a whole number from 0 to 2^63 - 1";
  if (g_ascii_isdigit(*text) && strpbrk(text, "eE"))
    cause = "was rounded to scientific notation; save numbers with all their digits";
  else if (g_ascii_isdigit(*text) && strpbrk(text, ",.' \xc2\xe2"))
    cause = "has a decimal comma, a decimal point or a thousands separator; save plain digits";
  sheet_die(sheet, "'%s' in column '%s' %s", text, sheet_column_name(sheet, column), cause);
}

/* Of one to eight bytes, all at once: a loop's end would be mispredicted in most cells. UINT64_MAX
 * unless they are digits. */
static uint64_t read_digits(const char *text, size_t size) {
  const uint64_t ones = UINT64_MAX / 0xff;
  uint64_t word;
  memcpy(&word, text, sizeof word);
  word = (GUINT64_FROM_LE(word) ^ ones * '0') << 8 * (sizeof word - size);
  if ((word | (word + ones * 6)) & ones * 0xf0)
    return UINT64_MAX;
  word = (word * 10 + (word >> 8)) & UINT64_C(0x00ff00ff00ff00ff);
  word = (word * 100 + (word >> 16)) & UINT64_C(0x0000ffff0000ffff);
  return (uint32_t)(word * 10000 + (word >> 32));
}

/* Not strtoll, which takes signs and would be a third of the time of a large merge. */
int64_t sheet_optional_number(const struct sheet *sheet, int column) {
  const char *text = sheet_text(sheet, column);
  if (!*text)
    return MISSING;
  const char *end = sheet->text + sheet->starts[column + 1] - 1;
  /* pandas saves a column that has empty cells as fractions. */
  if (end - text > 2 && memcmp(end - 2, ".0", 2) == 0)
    end -= 2;
  size_t size = (size_t)(end - text - 1) % GROUP_DIGITS + 1;
  uint64_t number = read_digits(text, size);
  for (const char *at = text + size; at < end && number != UINT64_MAX; at += GROUP_DIGITS) {
    uint64_t group = read_digits(at, GROUP_DIGITS);
    number =
        group == UINT64_MAX || end - text > MOST_DIGITS ? UINT64_MAX : number * 100000000 + group;
  }
  if (number > INT64_MAX)
    reject_number(sheet, column);
  return (int64_t)number;
}

int64_t sheet_number(const struct sheet *sheet, int column) {
  int64_t number = sheet_optional_number(sheet, column);
  if (number == MISSING)
    sheet_die(sheet, "column '%s' is empty", sheet_column_name(sheet, column));
  return number;
}

static void append_cell(struct sheet *sheet, const void *bytes, size_t size) {
  size_t start = sheet->text_size;
  sheet->starts[sheet->cell_count++] = start;
  sheet->starts[sheet->cell_count] = sheet->text_size += size + 1;
  sheet->text[start + size] = '\0';
  memcpy(sheet->text + start, bytes, size);
}

/* Out of line, so that take_cell saves no registers. */
__attribute__((noinline)) static void grow_and_append_cell(struct sheet *sheet, const void *bytes,
                                                           size_t size) {
  sheet->text_capacity = MAX(sheet->text_capacity, 2 * (sheet->text_size + size + 1));
  sheet->text = g_realloc(sheet->text, sheet->text_capacity + GROUP_DIGITS);
  sheet->cell_capacity = MAX(sheet->cell_capacity, 2 * (sheet->cell_count + 1));
  sheet->starts = g_renew(size_t, sheet->starts, sheet->cell_capacity + 1);
  append_cell(sheet, bytes, size);
}

static void take_cell(void *bytes, size_t size, void *context) {
  struct sheet *sheet = context;
  if (sheet->text_size + size >= sheet->text_capacity || sheet->cell_count == sheet->cell_capacity)
    grow_and_append_cell(sheet, bytes, size);
  else
    append_cell(sheet, bytes, size);
}

static void take_header(struct sheet *sheet) {
  for (size_t column = 0; column < sheet->cell_count; column++)
    g_ptr_array_add(sheet->names, g_strstrip(g_strdup(sheet_text(sheet, (int)column))));
  sheet->handler->header(sheet, sheet->handler->context);
}

static void take_row(struct sheet *sheet) {
  if (sheet->cell_count != sheet->names->len)
    sheet_die(sheet, "%zu cells under %u columns; the file is damaged, or has unquoted commas",
              sheet->cell_count, sheet->names->len);
  sheet->rows++;
  sheet->handler->row(sheet, sheet->handler->context);
}

/* Editors and spreadsheets may drop the last line break. Only the size tells that from a cut
 * through the last number, which leaves a row with all its cells. */
static void check_open_row(const struct sheet *sheet) {
  const struct sheet_extent *written = sheet->handler->written;
  if (sheet->cell_count < sheet->names->len)
    sheet_die(sheet, "the file is cut off inside this row");
  if (!written || written->bytes == MISSING || sheet->bytes < written->bytes - 1)
    sheet_die(
        sheet,
        "the file seems cut off inside this row; if the row is whole, end it with a line break");
}

static void check_row_count(const struct sheet *sheet) {
  const struct sheet_extent *written = sheet->handler->written;
  if (written && sheet->rows < written->rows)
    die("%s: has %" PRId64 " of its %" PRId64
        " rows, so it is cut off; if you removed rows on purpose, "
        "delete the row 'rows:%s' from run.csv",
        sheet->path, sheet->rows, written->rows, g_path_get_basename(sheet->path));
}

static void end_row(int terminator, void *context) {
  struct sheet *sheet = context;
  bool empty = sheet->text_size == sheet->cell_count;
  bool rest_of_crlf = empty && terminator == '\n' && sheet->last_terminator == '\r';
  if (!empty && terminator == -1)
    check_open_row(sheet);
  if (!empty)
    (sheet->names->len ? take_row : take_header)(sheet);
  sheet->row_number += !rest_of_crlf;
  sheet->last_terminator = terminator;
  sheet->text_size = sheet->cell_count = 0;
}

/* The first separator is the file's, as the first column's name holds none. Returns how many bytes
 * come before the header. */
static size_t start_parsing(struct csv_parser *parser, const char *block) {
  const char *separator = strpbrk(block + strspn(block, " \t\r\n"), ",;\t|");
  csv_set_delim(parser, separator ? (unsigned char)*separator : CSV_COMMA);
  return text_mark_size(block);
}

static void parse_file(struct sheet *sheet, FILE *file, struct csv_parser *parser) {
  struct stat status = {0};
  fstat(fileno(file), &status);
  char block[1 << 16];
  for (size_t size; (size = fread(block, 1, sizeof block - 1, file)) > 0;) {
    block[size] = '\0';
    if (strlen(block) != size)
      die("%s: has null bytes, so it is damaged or UTF-16; save it as UTF-8", sheet->path);
    size_t skip = sheet->bytes == 0 ? start_parsing(parser, block) : 0;
    sheet->bytes += (int64_t)size;
    if (csv_parse(parser, block + skip, size - skip, take_cell, end_row, sheet) != size - skip)
      sheet_die(sheet, "a quotation mark is out of place");
    if (sheet->handler->activity)
      progress_show(sheet->handler->activity, (uint64_t)sheet->bytes, (uint64_t)status.st_size);
  }
  if (ferror(file))
    die("cannot read %s: %s", sheet->path, strerror(errno));
  if (csv_fini(parser, take_cell, end_row, sheet) != 0)
    sheet_die(sheet, "the file is cut off inside quotation marks");
  if (sheet->names->len == 0)
    die("%s: the file is empty or cut off: it has no header", sheet->path);
  check_row_count(sheet);
}

FILE *sheet_open(const char *path) {
  for (int tries = 1;; tries++) {
    FILE *file = fopen(path, "re");
    struct stat name;
    if (file || errno != ENOENT || tries == MOST_OPENINGS || lstat(path, &name) != 0)
      return file;
  }
}

void sheet_read(const char *path, const struct sheet_handler *handler) {
  FILE *file = handler->file ? handler->file : sheet_open(path);
  if (!file)
    die("cannot read %s: %s", path, strerror(errno));
  g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
  struct sheet sheet = {.path = path, .handler = handler, .names = names, .row_number = 1};
  struct csv_parser parser;
  csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL);
  parse_file(&sheet, file, &parser);
  csv_free(&parser);
  g_free(sheet.text);
  g_free(sheet.starts);
  fclose(file);
}
