#include "cli/result/write.h"

#include "cli/base/message.h"
#include "cli/result/facts.h"
#include "cli/result/rows.h"
#include "common/results/writer.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

struct output {
  const struct result *result;
  struct pi_writer writer;
  enum pi_file_id file;
  const void *subject; /* the function or graph of the row before */
};

static int64_t divided(int64_t value, int64_t divisor) {
  return value == MISSING ? MISSING : value / divisor + (value % divisor > (divisor - 1) / 2);
}

static void fill_mean(const struct result *result, struct function *function) {
  struct cost *mean = &function->mean;
  cost_copy(store_arena(result), mean, &function->cost);
  mean->count = divided(mean->count, result->processes);
  for (unsigned measure = 0; measure < mean->figure_count; measure++)
    for (int scope = 0; scope < SCOPE_COUNT; scope++)
      mean->figures[measure].value[scope] =
          divided(mean->figures[measure].value[scope], result->processes);
}

static const char *step_to_parent(const void **row) {
  const struct callpath *callpath = *row;
  *row = callpath->parent;
  return callpath->function->name;
}

static void write_row(const struct row *row, void *context) {
  static char text[PI_CALLPATH_SIZE];
  struct output *output = context;
  const void *subject = row->graph ? (void *)row->graph : row->function;
  if (subject && subject != output->subject)
    pi_writer_set_subject(&output->writer, row_subject(row));
  output->subject = subject;
  if (row->file == PI_FILE_FUNCTIONS && output->result->processes > 1)
    fill_mean(output->result, row->cells);
  if (row->file == PI_FILE_CALLPATHS)
    ((struct callpath *)row->cells)->text = pi_callpath_text(text, row->cells, step_to_parent);
  pi_write_row(&output->writer, row->cells);
}

static void write_facts(struct pi_writer *writer, const struct result *result) {
  for (unsigned i = 0; i < result->facts->len; i++) {
    const struct fact *fact = result->facts->pdata[i];
    enum pi_fact_id id = facts_identify(fact->key);
    if (id != PI_FACT_FORMAT && id != PI_FACT_ENDED)
      pi_write_row(writer, &(struct pi_fact_cells){fact->key, fact->value});
  }
  pi_write_last_facts(writer, result_fact(result, "ended"));
  for (unsigned i = 0; i < result->notes->len; i++)
    pi_write_note(writer, i + 1, result->notes->pdata[i]);
}

static void write_rows(struct pi_writer *writer, void *context) {
  struct output *output = context;
  output->subject = NULL;
  if (output->file == PI_FILE_RUN)
    write_facts(writer, output->result);
  else
    rows_visit(output->result, output->file, write_row, output);
}

/* The directory may be another user's, who could have left a link under either name. */
static void write_file(struct output *output, int directory, const char *path) {
  static char buffer[PI_CSV_BUFFER_SIZE];
  const char *name = pi_schemas[output->file].name;
  g_autofree char *unfinished = g_strconcat(".", name, ".part", NULL);
  unlinkat(directory, unfinished, 0);
  struct pi_csv csv = {
      .fd = openat(directory, unfinished, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666),
      .next = buffer,
      .buffer = buffer};
  if (csv.fd < 0)
    die("cannot write %s/%s: %s", path, name, strerror(errno));
  output->writer.csv = &csv;
  pi_write_file(&output->writer, output->file, write_rows, output);
  output->writer.csv = NULL;
  pi_csv_flush(&csv);
  if (csv.error_number || close(csv.fd) != 0 ||
      renameat(directory, unfinished, directory, name) != 0) {
    int cause = csv.error_number ? csv.error_number : errno;
    unlinkat(directory, unfinished, 0);
    die("cannot write %s/%s: %s", path, name, strerror(cause));
  }
}

void result_write(const struct result *result, const char *directory) {
  int fd = g_mkdir_with_parents(directory, 0777) == 0
               ? open(directory, O_PATH | O_DIRECTORY | O_CLOEXEC)
               : -1;
  if (fd < 0)
    die("cannot create %s: %s", directory, strerror(errno));
  bool timed = result_measure(result, pi_time_measures[PI_TIME_NS]) >= 0;
  struct output output = {
      result,
      .writer = {.has = (result->has & ~(PI_WHEN_MERGED | PI_WHEN_SAMPLED |
                                         (result->processes > 1 ? 0 : PI_WHEN_RANKS))) |
                        (timed ? PI_WHEN_TIMED : 0) | (result->sampled ? PI_WHEN_SAMPLED : 0) |
                        (result->processes > 1 ? PI_WHEN_MERGED : 0),
                 .measures = (const char *const *)result->measures->pdata,
                 .measure_count = result->measures->len}};
  for (output.file = 0; output.file <= PI_FILE_RUN; output.file++)
    if (pi_writer_has_file(&output.writer, output.file))
      write_file(&output, fd, directory);
  close(fd);
}
