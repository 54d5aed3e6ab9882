/* Reads one CSV file as a stream of rows, by column name. */
#ifndef PAPIINSTR_CLI_RESULT_SHEET_H
#define PAPIINSTR_CLI_RESULT_SHEET_H

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#define NO_COLUMN (-1)

struct sheet;

/* What a file held when it was written; the header is no row. Either is MISSING if unknown. */
struct sheet_extent {
  int64_t rows, bytes;
};

struct sheet_handler {
  void (*header)(const struct sheet *sheet, void *context);
  void (*row)(const struct sheet *sheet, void *context);
  void *context;
  FILE *file;           /* if set, it is read and closed in place of the path */
  const char *activity; /* if set, progress through the file is shown under this name */
  /* If set, a file with less than this is refused, and one with all of it needs no last line break.
   */
  const struct sheet_extent *written;
};

/* As fopen, for reading. A running process's files are links, whose target may be removed just as
 * one is followed, so a link that leads nowhere is tried again. */
FILE *sheet_open(const char *path);

/* Cells are separated by commas, semicolons or tabs, as in the header. Skips a byte order mark and
 * empty rows. A file that is cut off or malformed ends the command. */
void sheet_read(const char *path, const struct sheet_handler *handler);

int sheet_column_count(const struct sheet *sheet);
const char *sheet_column_name(const struct sheet *sheet, int column);
/* Letter case does not matter. */
int sheet_optional_column(const struct sheet *sheet, const char *name);
int sheet_column(const struct sheet *sheet, const char *name);

/* Cells of the current row, valid until the next. NO_COLUMN reads as an empty cell. */
const char *sheet_text(const struct sheet *sheet, int column);
/* In lower case. */
const char *sheet_word(const struct sheet *sheet, int column);
/* MISSING if the cell is empty. */
int64_t sheet_optional_number(const struct sheet *sheet, int column);
int64_t sheet_number(const struct sheet *sheet, int column);

/* Ends the command with a message that names the file and the current row. */
__attribute__((format(printf, 2, 3), noreturn)) void sheet_die(const struct sheet *sheet,
                                                               const char *format, ...);

#endif
