/* Writes the files of a result, as the schema has them. Like csv.h, it is safe in a signal handler.
 */
#ifndef PAPIINSTR_COMMON_RESULTS_WRITER_H
#define PAPIINSTR_COMMON_RESULTS_WRITER_H

#include "common/results/csv.h"
#include "common/results/schema.h"

enum {
  /* A spreadsheet's cell holds 32,767 characters, and the file must not grow with depth squared. */
  PI_CALLPATH_SIZE = 8192
};

struct pi_writer {
  /* The caller's to set. */
  struct pi_csv *csv;
  unsigned has; /* the pi_when bits that hold */
  const char *const *measures;
  unsigned measure_count;

  const struct pi_column *columns[PI_MOST_COLUMNS]; /* of this file, up to a null */
  struct pi_subject subject;
  unsigned leading;          /* columns at the start of a row that are the subject's */
  struct pi_csv_span repeat; /* where those were last written */
  struct {
    uint64_t rows, bytes;
  } written[PI_FILE_RUN];
};

bool pi_writer_has_file(const struct pi_writer *writer, enum pi_file_id file);
/* Makes the rows that follow those of `file`. */
void pi_writer_select(struct pi_writer *writer, enum pi_file_id file);
void pi_write_header(struct pi_writer *writer);
/* For the rows that follow; its text has to last as long. */
void pi_writer_set_subject(struct pi_writer *writer, struct pi_subject subject);
void pi_write_row(struct pi_writer *writer, const void *cells);
/* Writes a whole file of a snapshot to `csv`, which is new, and keeps its size for run.csv. */
void pi_write_file(struct pi_writer *writer, enum pi_file_id file,
                   void (*write_rows)(struct pi_writer *writer, void *context), void *context);

/* Rows of run.csv. `suffix` is "" unless the key is a prefix. */
void pi_write_fact(struct pi_writer *writer, enum pi_fact_id fact, const char *suffix,
                   const char *value);
void pi_write_number_fact(struct pi_writer *writer, enum pi_fact_id fact, const char *suffix,
                          uint64_t value);
/* The size of each file, then `ended`. Only notes follow, so a reader that finds `ended` knows that
 * no figure was cut off. */
void pi_write_last_facts(struct pi_writer *writer, const char *ended);
void pi_write_note(struct pi_writer *writer, unsigned number, const char *note);

/* The `callpath` cell, in a buffer of PI_CALLPATH_SIZE bytes; one too long loses its outermost
 * calls. `step` gives the name of a row's function and moves to its parent, null past a root. */
const char *pi_callpath_text(char *buffer, const void *row, const char *(*step)(const void **row));

#endif
