/* One thread's traced calls, in a file that grows under a hidden name until it is published. Its
 * descriptor stays open, so that the runtime's own thread never opens one: that would take the
 * number that the program expects next. */
#ifndef PAPIINSTR_RUNTIME_OUTPUT_TRACE_FILE_H
#define PAPIINSTR_RUNTIME_OUTPUT_TRACE_FILE_H

#include "runtime/output/folder.h"
#include "runtime/output/measures.h"
#include "runtime/record/trace.h"

struct pi_trace_file;

struct pi_trace_format {
  /* If not 0, a file is final once it is published, which happens at this many rows at the latest.
   */
  uint64_t most_rows;
  bool has_header;
  struct pi_directory (*open_directory)(void);
  void (*name)(char *name, const struct pi_trace_file *file);
  /* `cells` are those of trace-THREAD.csv, which the writer has selected. */
  void (*write_row)(struct pi_writer *writer, const void *cells);
  /* Gives the hidden file its real name. Errors are in errno. */
  bool (*publish)(struct pi_trace_file *file, int directory, const char *hidden, const char *name);
};

extern const struct pi_trace_format pi_own_trace_format;

struct pi_trace_file {
  const struct pi_trace_format *format;
  const struct pi_trace *trace;
  uint64_t number; /* the format's to use */

  struct pi_kept kept;
  struct pi_trace_extent {
    uint64_t rows, bytes;
  } written;
  size_t done; /* calls of the batch in hand that it has */
  int error_number;
  bool exists, is_published, has_failed, has_open_calls;
  bool has_preview; /* rows past `written`, which the next write cuts off */
};

/* Calls on their way to the files. */
struct pi_batch {
  const char *calls;
  size_t count;
  uint32_t counting; /* as in pi_counters */
};

/* Writes what it lacks of the batch, without the lock. If it gives false, pi_trace_file_prepare
 * has to come first. `buffer` has PI_CSV_BUFFER_SIZE bytes. */
bool pi_trace_file_write(struct pi_trace_file *file, const struct pi_batch *batch, char *buffer);

/* These need the lock. After a message, a file that has failed takes no more, and is gone unless it
 * is whole. */
void pi_trace_file_prepare(struct pi_trace_file *file);
/* Adds calls that are still open, and gives the file its real name. If the thread goes on, as after
 * a failed exec, their rows are taken back where the format allows. */
void pi_trace_file_publish(struct pi_trace_file *file, const struct pi_batch *open_calls,
                           char *buffer);
/* Shows calls that a later batch will bring again, and gives the file its real name, if the format
 * lets rows be taken back. The file stays open, as the process may lose the right to open it. */
void pi_trace_file_preview(struct pi_trace_file *file, const struct pi_batch *calls, char *buffer);

#endif
