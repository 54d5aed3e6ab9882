/* Buffered CSV, without stdio or malloc: results may be written from a signal handler. */
#ifndef PAPIINSTR_RUNTIME_OUTPUT_CSV_H
#define PAPIINSTR_RUNTIME_OUTPUT_CSV_H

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
  struct {
    const void *subject;
    uint64_t start, end; /* in the file */
  } last_cells;
  char *next;
  char *buffer; /* PI_CSV_BUFFER_SIZE bytes */
};

/* Each of these writes one cell. */
void pi_csv_number(struct pi_csv *csv, uint64_t number);
void pi_csv_text(struct pi_csv *csv, const char *text);
void pi_csv_empty(struct pi_csv *csv);
/* Cells that need no quoting, with the commas between them. */
void pi_csv_names(struct pi_csv *csv, const char *names);
/* Adds a number to a space-separated list in the last cell. */
void pi_csv_list_number(struct pi_csv *csv, uint64_t number, bool first);

/* Many rows begin with the same cells. This writes those of `subject` by calling `write_cells`, or
 * by copying them from the last row that had them. */
void pi_csv_repeated(struct pi_csv *csv, const void *subject,
                     void (*write_cells)(struct pi_csv *csv, const void *subject));

void pi_csv_end_row(struct pi_csv *csv);
void pi_csv_flush(struct pi_csv *csv);

#endif
