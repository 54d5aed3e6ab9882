#include "runtime/output/files.h"

#include "runtime/base/identity.h"
#include "runtime/base/lock.h"
#include "runtime/base/message.h"
#include "runtime/base/open.h"
#include "runtime/base/options.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
  MOST_NAME_TRIES = 1000,
  PATH_SIZE = 2048,
};

static char run_directory[PATH_SIZE - PI_FILE_NAME_SIZE];

/* As mkdir -p. Returns 0 or an error number. */
static int make_directories(const char *path) {
  char partial[PATH_SIZE];
  if (strlen(path) >= sizeof run_directory - NAME_MAX)
    return ENAMETOOLONG;
  if (mkdir(path, 0777) != 0 && errno == ENOENT) {
    for (const char *slash = path; (slash = strchr(slash + 1, '/'));) {
      *(char *)mempcpy(partial, path, (size_t)(slash - path)) = '\0';
      mkdir(partial, 0777);
    }
  }
  if (mkdir(path, 0777) != 0 && errno != EEXIST)
    return errno;
  stpcpy(stpcpy(partial, path), "/.");
  return faccessat(AT_FDCWD, partial, W_OK | X_OK, AT_EACCESS) == 0 ? 0 : errno;
}

static void report_directory(const char *path, int error_number) {
  pi_warn("cannot write results to %s: %s; set PAPIINSTR_DIR to a writable folder", path,
          pi_error_text(error_number));
}

static bool check_directory(const char *path) {
  int error_number = make_directories(path);
  if (error_number)
    report_directory(path, error_number);
  return !error_number;
}

void pi_check_directories(void) {
  check_directory(pi_options.directory);
  if (pi_options.odp_directory)
    check_directory(pi_options.odp_directory);
}

static bool make_run_directory(void) {
  if (!check_directory(pi_options.directory))
    return false;
  char name[PI_FILE_NAME_SIZE];
  pi_process_label(name, sizeof name);
  int length = snprintf(run_directory, sizeof run_directory, "%s/%s", pi_options.directory, name);
  /* A process that execs itself keeps its name and id. */
  for (int tries = 2; mkdir(run_directory, 0777) != 0; tries++) {
    if (errno != EEXIST || tries > MOST_NAME_TRIES) {
      report_directory(pi_options.directory, errno);
      pi_forget_run_directory();
      return false;
    }
    snprintf(run_directory + length, sizeof run_directory - (size_t)length, ".%d", tries);
  }
  return true;
}

const char *pi_run_directory(void) {
  struct pi_guard guard;
  pi_lock(&guard);
  struct stat status;
  bool exists =
      (lstat(run_directory, &status) == 0 && S_ISDIR(status.st_mode)) || make_run_directory();
  pi_unlock(&guard);
  return exists ? run_directory : NULL;
}

void pi_forget_run_directory(void) {
  run_directory[0] = '\0';
}

static void make_path(char *path, const char *directory, const char *name, bool hidden) {
  snprintf(path, PATH_SIZE, hidden ? "%s/.%s.part" : "%s/%s", directory, name);
}

bool pi_file_open(struct pi_file *file, const char *directory, const char *name,
                  enum pi_opening opening) {
  *file = (struct pi_file){.directory = directory, .name = name, .opening = opening};
  char path[PATH_SIZE];
  make_path(path, directory, name, opening != PI_APPEND);
  int flags = O_WRONLY | O_NOFOLLOW | (opening == PI_CREATE_HIDDEN ? O_CREAT | O_EXCL : O_APPEND);
  file->csv.fd = pi_open_file(path, flags);
  if (file->csv.fd < 0)
    file->csv.error_number = errno;
  else if (!(file->csv.next = file->csv.buffer = pi_arena_alloc(&file->arena, PI_CSV_BUFFER_SIZE)))
    file->csv.error_number = ENOMEM;
  return !file->csv.error_number;
}

static void report_file(const char *directory, const char *name, int error_number) {
  pi_warn("cannot write %s/%s: %s", directory, name, pi_error_text(error_number));
}

bool pi_file_close(struct pi_file *file, enum pi_closing closing) {
  struct pi_csv *csv = &file->csv;
  pi_csv_flush(csv);
  pi_arena_release(&file->arena);
  if (csv->fd >= 0 && close(csv->fd) != 0 && !csv->error_number)
    csv->error_number = errno;
  char path[PATH_SIZE], real_path[PATH_SIZE];
  make_path(path, file->directory, file->name, file->opening != PI_APPEND);
  make_path(real_path, file->directory, file->name, false);
  if (!csv->error_number && closing == PI_REPLACE && rename(path, real_path) != 0)
    csv->error_number = errno;
  if (!csv->error_number)
    return true;
  if (csv->fd >= 0)
    unlink(path);
  report_file(file->directory, file->name, csv->error_number);
  return false;
}

enum pi_move pi_file_publish_as(const char *directory, const char *name, const char *new_name) {
  char path[PATH_SIZE], new_path[PATH_SIZE];
  make_path(path, directory, name, true);
  make_path(new_path, directory, new_name, false);
  /* link fails if the name is taken, on network file systems too; rename would replace it. */
  if (link(path, new_path) == 0) {
    unlink(path);
    return PI_MOVED;
  }
  if (errno == EEXIST)
    return PI_NAME_TAKEN;
  report_file(directory, new_name, errno);
  return PI_NOT_MOVED;
}

void pi_unique_file_name(char *name, const char *prefix, uint64_t thread) {
  int length = snprintf(name, PI_FILE_NAME_SIZE, "%s-%llu-", prefix, (unsigned long long)thread);
  pi_process_label(name + length, PI_FILE_NAME_SIZE - (size_t)length);
}
