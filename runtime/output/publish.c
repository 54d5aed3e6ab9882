#include "runtime/output/publish.h"

#include "runtime/output/history.h"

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
  MOST_STAGES = 64, /* that are tried again if they could not be removed */
};

/* All of these are the writer's. */
static struct {
  unsigned oldest, newest; /* of those that may exist; they count from 1 */
  /* A reader may have followed the link to the one before the latest a moment ago. */
  unsigned latest, previous;
} stages = {.oldest = 1};
static struct {
  int directory, stage; /* where files are written: the same, unless there is a snapshot's own */
  bool is_draft;
  enum pi_file_id file;
  struct pi_csv csv;
} work = {.stage = -1, .csv.fd = -1};

static const char *stage_name(char *buffer, unsigned number) {
  snprintf(buffer, STAGE_NAME_SIZE, ".snapshot-%u", number);
  return buffer;
}

static bool remove_stage(unsigned number) {
  char name[STAGE_NAME_SIZE], hidden[PI_FILE_NAME_SIZE];
  int stage = pi_open_subdirectory(work.directory, stage_name(name, number));
  if (stage < 0)
    return errno == ENOENT;
  for (enum pi_file_id file = 0; file <= PI_FILE_RUN; file++)
    unlinkat(stage, pi_hidden_name(hidden, pi_schemas[file].name), 0);
  close(stage);
  return unlinkat(work.directory, name, AT_REMOVEDIR) == 0;
}

static void remove_unused_stages(void) {
  for (unsigned number = stages.oldest; number <= stages.newest; number++) {
    bool is_gone = number != stages.latest && number != stages.previous && remove_stage(number);
    if (number == stages.oldest && (is_gone || stages.newest - number >= MOST_STAGES))
      stages.oldest++;
  }
}

static void close_stage(void) {
  if (work.stage >= 0 && work.stage != work.directory)
    close(work.stage);
  work.stage = -1;
}

static bool make_stage(void) {
  char name[STAGE_NAME_SIZE];
  remove_unused_stages();
  work.stage = pi_make_subdirectory(work.directory, stage_name(name, ++stages.newest));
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
  if (!replace_with_link(LATEST, stage_name(name, stages.newest)))
    return false;
  stages.previous = stages.latest;
  stages.latest = stages.newest;
  return true;
}

/* S_IFLNK and the like, or 0 if there is none. */
static mode_t kind_of(const char *name) {
  struct stat status;
  return fstatat(work.directory, name, &status, AT_SYMLINK_NOFOLLOW) == 0 ? status.st_mode & S_IFMT
                                                                          : 0;
}

/* `files` has a bit for each pi_file_id. */
static bool link_names(unsigned files) {
  char target[sizeof LATEST + PI_FILE_NAME_SIZE];
  for (enum pi_file_id file = 0; file <= PI_FILE_RUN; file++) {
    const char *name = pi_schemas[file].name;
    pi_hidden_name(stpcpy(target, LATEST "/"), name);
    if ((files >> file & 1) && kind_of(name) != S_IFLNK && !replace_with_link(name, target))
      return false;
  }
  return true;
}

/* Results that were to be the last, as before an exec that failed, become a snapshot like others.
 */
static void adopt_plain_files(void) {
  char hidden[PI_FILE_NAME_SIZE];
  unsigned adopted = 0;
  if (!make_stage())
    return;
  for (enum pi_file_id file = 0; file <= PI_FILE_RUN; file++)
    if (linkat(work.directory, pi_schemas[file].name, work.stage,
               pi_hidden_name(hidden, pi_schemas[file].name), 0) == 0)
      adopted |= 1U << file;
  close_stage();
  if (adopted && switch_to_stage())
    link_names(adopted);
}

static const char *working_name(char *buffer, enum pi_file_id file) {
  return work.is_draft ? pi_schemas[file].name : pi_hidden_name(buffer, pi_schemas[file].name);
}

/* Returns 0 or an error number; the file is then gone. */
static int close_file(void) {
  char hidden[PI_FILE_NAME_SIZE];
  struct pi_csv *csv = &work.csv;
  if (close(csv->fd) != 0 && !csv->error_number)
    csv->error_number = errno;
  csv->fd = -1;
  if (csv->error_number)
    unlinkat(work.stage, working_name(hidden, work.file), 0);
  return csv->error_number;
}

static bool write_files(struct pi_directory directory, struct pi_writer *writer,
                        void (*write_rows)(struct pi_writer *writer, void *context)) {
  static char buffer[PI_CSV_BUFFER_SIZE];
  char hidden[PI_FILE_NAME_SIZE];
  bool whole = true;
  writer->csv = &work.csv;
  for (work.file = 0; work.file <= PI_FILE_RUN; work.file++) {
    if (!pi_writer_has_file(writer, work.file))
      continue;
    const char *name = pi_schemas[work.file].name;
    work.csv = (struct pi_csv){pi_create(work.stage, working_name(hidden, work.file)),
                               .next = buffer, .buffer = buffer};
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

/* A name must neither dangle for long nor be missing from a snapshot that lists it. */
static bool link_to_stage(const struct pi_writer *writer) {
  unsigned files = 0;
  for (enum pi_file_id file = 0; file <= PI_FILE_RUN; file++)
    files |= (unsigned)pi_writer_has_file(writer, file) << file;
  return kind_of(LATEST) ? link_names(files) && switch_to_stage()
                         : switch_to_stage() && link_names(files);
}

static void remove_links(void) {
  unlinkat(work.directory, LATEST, 0);
  unlinkat(work.directory, NEXT_LINK, 0);
  stages.latest = stages.previous = 0;
  remove_unused_stages();
}

bool pi_publish(struct pi_directory directory, const struct pi_edition *edition,
                struct pi_writer *writer,
                void (*write_rows)(struct pi_writer *writer, void *context)) {
  bool is_last = edition->is_last;
  work.directory = directory.fd;
  work.is_draft = edition->is_draft;
  mode_t earlier = work.is_draft ? 0 : kind_of(pi_schemas[PI_FILE_RUN].name);
  if (earlier && earlier != S_IFLNK)
    adopt_plain_files();
  bool is_staged = (earlier || !is_last) && make_stage();
  if (!is_staged && pi_was_closed_by_program(errno))
    return false;
  if (!is_staged)
    work.stage = directory.fd;
  bool whole = write_files(directory, writer, write_rows);
  if (is_staged && !whole) {
    pi_publish_abandon();
    return false;
  }
  bool is_kept = !edition->label || (whole && pi_history_add(directory, work.stage, writer,
                                                             edition->label, edition->elapsed_ns));
  bool is_linked = is_staged && link_to_stage(writer) && !is_last;
  whole &= is_linked || work.is_draft || move_into_place(directory, writer);
  close_stage();
  if (whole && !is_linked && stages.oldest <= stages.newest)
    remove_links();
  return whole && is_kept;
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
    unlinkat(work.stage, working_name(hidden, file), 0);
  close_stage();
  remove_unused_stages();
}
