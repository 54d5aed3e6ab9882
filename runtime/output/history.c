#include "runtime/output/history.h"

#include "runtime/base/message.h"
#include "runtime/base/options.h"
#include "runtime/output/thinning.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

static struct pi_kept_snapshots kept;
static struct pi_arena arena;
static uint64_t last_number;

struct names {
  char shown[PI_NUMBER_SIZE + 1], hidden[PI_FILE_NAME_SIZE];
};

static void name_snapshot(struct names *names, uint64_t number) {
  *pi_format_number(names->shown, number) = '\0';
  pi_hidden_name(names->hidden, names->shown);
}

static void remove_hidden(int history, const struct names *names) {
  int snapshot = pi_open_subdirectory(history, names->hidden);
  if (snapshot < 0)
    return;
  for (enum pi_file_id file = 0; file <= PI_FILE_RUN; file++)
    unlinkat(snapshot, pi_schemas[file].name, 0);
  close(snapshot);
  unlinkat(history, names->hidden, AT_REMOVEDIR);
}

/* The user may have removed some, or taken the right to away. Either way they are forgotten. */
static void thin_out(int history) {
  for (struct pi_kept_snapshot *dropped; (dropped = pi_thinning_choose(&kept, pi_options.keep));) {
    struct names names;
    name_snapshot(&names, dropped->number);
    if (renameat(history, names.shown, history, names.hidden) == 0)
      remove_hidden(history, &names);
    if (dropped->label)
      pi_note("labelled snapshots were thinned out too; PAPIINSTR_KEEP raises the limit");
    pi_thinning_drop(&kept, dropped);
  }
}

static bool link_files(int stage, int snapshot, const struct pi_writer *writer) {
  char hidden[PI_FILE_NAME_SIZE];
  for (enum pi_file_id file = 0; file <= PI_FILE_RUN; file++) {
    const char *name = pi_schemas[file].name;
    if (pi_writer_has_file(writer, file) &&
        !pi_link_or_copy(stage, pi_hidden_name(hidden, name), snapshot, name))
      return false;
  }
  return true;
}

/* Returns 0 or an error number. */
static int add_directory(int history, int stage, const struct pi_writer *writer) {
  struct names names;
  name_snapshot(&names, last_number);
  int snapshot = pi_make_subdirectory(history, names.hidden);
  bool is_whole = snapshot >= 0 && link_files(stage, snapshot, writer) &&
                  renameat(history, names.hidden, history, names.shown) == 0;
  int error_number = is_whole ? 0 : errno;
  if (snapshot >= 0)
    close(snapshot);
  if (!is_whole)
    remove_hidden(history, &names);
  return error_number;
}

uint64_t pi_history_next_number(void) {
  return last_number + 1;
}

bool pi_history_add(struct pi_directory directory, int stage, const struct pi_writer *writer,
                    const char *label, uint64_t elapsed_ns) {
  if (!kept.list && !(kept.list = PI_NEW(&arena, struct pi_kept_snapshot, pi_options.keep + 1))) {
    pi_report_file(directory, PI_SNAPSHOTS, ENOMEM);
    return false;
  }
  struct pi_kept_snapshot added = {++last_number, .elapsed_ns = elapsed_ns};
  for (enum pi_file_id file = 0; file < PI_FILE_RUN; file++)
    added.bytes += writer->written[file].bytes;
  int history = pi_open_or_make_subdirectory(directory.fd, PI_SNAPSHOTS);
  int error_number = history < 0 ? errno : add_directory(history, stage, writer);
  if (error_number) {
    pi_report_file(directory, PI_SNAPSHOTS, error_number);
  } else {
    pi_thinning_add(&kept, added, label);
    thin_out(history);
  }
  if (history >= 0)
    close(history);
  return !error_number;
}

void pi_history_forget(void) {
  kept.count = kept.bytes = last_number = 0;
}
