/* Buffered CSV, without stdio or malloc: results may be written from a signal handler. */
#ifndef PAPIINSTR_COMMON_RESULTS_CSV_H
#define PAPIINSTR_COMMON_RESULTS_CSV_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
  PI_CSV_BUFFER_SIZE = 64 << 10,
  PI_NUMBER_SIZE = 20, /* the digits of the largest uint64_t */
};

struct pi_csv {
  int fd;
  int error_number; /* of the first write that failed */
  bool in_row;
  uint64_t rows, bytes; /* ended, and flushed */
  char *next;
  char *buffer; /* PI_CSV_BUFFER_SIZE bytes */
};

struct pi_csv_span {
  uint64_t start, end; /* in the file */
};

/* Each of these writes one cell. A negative number is an empty one. */
void pi_csv_number(struct pi_csv *csv, int64_t number);
/* Adds to the cell before. */
void pi_csv_more(struct pi_csv *csv, char separator, uint64_t number);
void pi_csv_text(struct pi_csv *csv, const char *text);
void pi_csv_joined(struct pi_csv *csv, const char *first, const char *second, const char *third);

static inline uint64_t pi_csv_position(const struct pi_csv *csv) {
  return csv->bytes + (uint64_t)(csv->next - csv->buffer);
}

/* Begins a row as an earlier one began. False if the span is empty or has left the buffer. */
bool pi_csv_repeat(struct pi_csv *csv, struct pi_csv_span span);
void pi_csv_end_row(struct pi_csv *csv);
void pi_csv_flush(struct pi_csv *csv);

/* Returns the end of the digits, which have no terminator. `out` has PI_NUMBER_SIZE bytes. */
char *pi_format_number(char *out, uint64_t number);

#endif
