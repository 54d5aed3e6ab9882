#include "runtime/output/publish.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define LATEST ".latest"
#define NEXT_LINK ".link"

enum {
  STAGE_NAME_SIZE = 32,
  /* A reader may have followed the link to the one before the latest a moment ago. */
  KEPT_STAGES = 2,
};

/* All guarded by the lock. */
static unsigned stage_count;
static struct {
  int directory, stage; /* where files are written: the same, unless there is a snapshot's own */
  enum pi_file_id file;
  struct pi_csv csv;
} work = {.stage = -1, .csv.fd = -1};

static const char *stage_name(char *buffer, unsigned number) {
  snprintf(buffer, STAGE_NAME_SIZE, ".snapshot-%u", number);
  return buffer;
}

static void remove_stage(unsigned number) {
  char name[STAGE_NAME_SIZE], hidden[PI_FILE_NAME_SIZE];
  int stage = pi_open_subdirectory(work.directory, stage_name(name, number));
  if (stage < 0)
    return;
  for (enum pi_file_id file = 0; file <= PI_FILE_RUN; file++)
    unlinkat(stage, pi_hidden_name(hidden, pi_schemas[file].name), 0);
  close(stage);
  unlinkat(work.directory, name, AT_REMOVEDIR);
}

static void close_stage(void) {
  if (work.stage >= 0 && work.stage != work.directory)
    close(work.stage);
  work.stage = -1;
}

static bool make_stage(void) {
  char name[STAGE_NAME_SIZE];
  remove_stage(stage_count - KEPT_STAGES);
  work.stage = pi_make_subdirectory(work.directory, stage_name(name, stage_count++));
  return work.stage >= 0;
}

static bool replace_with_link(const char *name, const char *target) {
  unlinkat(work.directory, NEXT_LINK, 0);
  return symlinkat(target, work.directory, NEXT_LINK) == 0 &&
         renameat(work.directory, NEXT_LINK, work.directory, name) == 0;
}

/* False where the file system has no symbolic links. */
static bool switch_to_stage(void) {
  char name[STAGE_NAME_SIZE];
  return replace_with_link(LATEST, stage_name(name, stage_count - 1));
}

static const char *link_target(char *buffer, enum pi_file_id file) {
  pi_hidden_name(stpcpy(buffer, LATEST "/"), pi_schemas[file].name);
  return buffer;
}

/* Names that are links already stay. */
static void link_names(const struct pi_writer *writer) {
  char target[sizeof LATEST + PI_FILE_NAME_SIZE];
  for (enum pi_file_id file = 0; file <= PI_FILE_RUN; file++)
    if (pi_writer_has_file(writer, file) &&
        symlinkat(link_target(target, file), work.directory, pi_schemas[file].name) != 0 &&
        errno != EEXIST)
      return;
}

/* Results that were to be the last, as before an exec that failed, become a snapshot like others.
 */
static void adopt_plain_files(void) {
  char target[sizeof LATEST + PI_FILE_NAME_SIZE];
  unsigned adopted = 0;
  if (!make_stage())
    return;
  for (enum pi_file_id file = 0; file <= PI_FILE_RUN; file++)
    if (linkat(work.directory, pi_schemas[file].name, work.stage,
               pi_hidden_name(target, pi_schemas[file].name), 0) == 0)
      adopted |= 1U << file;
  close_stage();
  if (!adopted || !switch_to_stage())
    return;
  for (enum pi_file_id file = 0; file <= PI_FILE_RUN; file++)
    if (adopted >> file & 1)
      replace_with_link(pi_schemas[file].name, link_target(target, file));
}

/* Returns 0 or an error number; the file is then gone. */
static int close_file(void) {
  char hidden[PI_FILE_NAME_SIZE];
  struct pi_csv *csv = &work.csv;
  if (close(csv->fd) != 0 && !csv->error_number)
    csv->error_number = errno;
  csv->fd = -1;
  if (csv->error_number)
    unlinkat(work.stage, pi_hidden_name(hidden, pi_schemas[work.file].name), 0);
  return csv->error_number;
}

static bool write_files(struct pi_directory directory, struct pi_writer *writer,
                        void (*write_rows)(struct pi_writer *writer, void *context)) {
  static char buffer[PI_CSV_BUFFER_SIZE];
  bool whole = true;
  writer->csv = &work.csv;
  for (work.file = 0; work.file <= PI_FILE_RUN; work.file++) {
    if (!pi_writer_has_file(writer, work.file))
      continue;
    const char *name = pi_schemas[work.file].name;
    work.csv =
        (struct pi_csv){pi_create_hidden(work.stage, name), .next = buffer, .buffer = buffer};
    int error_number = errno;
    if (work.csv.fd >= 0) {
      pi_write_file(writer, work.file, write_rows, &work.file);
      pi_csv_flush(&work.csv);
      if (!(error_number = close_file()))
        continue;
    }
    pi_report_file(directory, name, error_number);
    if (work.file < PI_FILE_RUN)
      writer->written[work.file].bytes = 0;
    whole = false;
  }
  return whole;
}

static bool move_into_place(struct pi_directory directory, const struct pi_writer *writer) {
  char hidden[PI_FILE_NAME_SIZE];
  bool whole = true;
  for (enum pi_file_id file = 0; file <= PI_FILE_RUN; file++) {
    const char *name = pi_schemas[file].name;
    if (pi_writer_has_file(writer, file) &&
        renameat(work.stage, pi_hidden_name(hidden, name), work.directory, name) != 0 &&
        errno != ENOENT) {
      pi_report_file(directory, name, errno);
      whole = false;
    }
  }
  return whole;
}

static bool publish_stage(struct pi_directory directory, const struct pi_writer *writer,
                          bool is_first, bool is_last) {
  /* A name must neither dangle for long nor be missing from a snapshot that lists it. */
  struct stat status;
  if (!is_first && fstatat(work.directory, LATEST, &status, AT_SYMLINK_NOFOLLOW) == 0)
    link_names(writer);
  bool is_linked = switch_to_stage();
  if (is_linked && is_first)
    link_names(writer);
  is_linked =
      is_linked &&
      fstatat(work.directory, pi_schemas[PI_FILE_RUN].name, &status, AT_SYMLINK_NOFOLLOW) == 0 &&
      S_ISLNK(status.st_mode);
  if (is_linked && !is_last)
    return true;
  if (!move_into_place(directory, writer))
    return false;
  close_stage();
  unlinkat(work.directory, LATEST, 0);
  for (unsigned age = 1; age <= KEPT_STAGES; age++)
    remove_stage(stage_count - age);
  return true;
}

bool pi_publish(struct pi_directory directory, bool is_last, struct pi_writer *writer,
                void (*write_rows)(struct pi_writer *writer, void *context)) {
  work.directory = directory.fd;
  struct stat status;
  const char *run = pi_schemas[PI_FILE_RUN].name;
  bool is_first = fstatat(directory.fd, run, &status, AT_SYMLINK_NOFOLLOW) != 0, whole;
  if (!is_first && !S_ISLNK(status.st_mode))
    adopt_plain_files();
  if ((is_first && is_last) || !make_stage()) {
    work.stage = directory.fd;
    whole = write_files(directory, writer, write_rows);
    whole &= move_into_place(directory, writer);
  } else if (write_files(directory, writer, write_rows)) {
    whole = publish_stage(directory, writer, is_first, is_last);
  } else {
    pi_publish_abandon();
    return false;
  }
  close_stage();
  return whole;
}

/* The snapshot before stays. */
void pi_publish_abandon(void) {
  char hidden[PI_FILE_NAME_SIZE];
  if (work.stage < 0)
    return;
  if (work.csv.fd >= 0)
    close(work.csv.fd);
  work.csv.fd = -1;
  for (enum pi_file_id file = 0; file <= PI_FILE_RUN; file++)
    unlinkat(work.stage, pi_hidden_name(hidden, pi_schemas[file].name), 0);
  bool is_own = work.stage != work.directory;
  close_stage();
  if (is_own)
    remove_stage(--stage_count);
}
