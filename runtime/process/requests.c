#include "runtime/process/requests.h"

#include "common/prefix.h"
#include "common/request.h"
#include "runtime/base/lock.h"
#include "runtime/base/open.h"
#include "runtime/output/folder.h"
#include "runtime/output/results.h"
#include "runtime/record/pause.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

/* The directory may be open to a group. */
static bool is_from_owner(const struct stat *status) {
  return S_ISREG(status->st_mode) && status->st_nlink == 1 &&
         !(status->st_mode & (S_IWGRP | S_IWOTH)) &&
         (status->st_uid == 0 || status->st_uid == geteuid() ||
          status->st_uid == (uid_t)syscall(SYS_getuid));
}

static bool read_line(int fd, char *line) {
  struct stat status;
  if (fstat(fd, &status) != 0 || !is_from_owner(&status))
    return false;
  ssize_t size = read(fd, line, PI_REQUEST_SIZE);
  if (size <= 0 || line[size - 1] != '\n')
    return false;
  line[size - 1] = '\0';
  return pi_starts_with(line, PI_REQUEST_PREFIX);
}

/* Whatever has the name loses it, so that nobody can keep the owner out. */
static bool take(struct pi_kept *file, char *line) {
  struct pi_guard guard;
  pi_lock(&guard);
  struct pi_directory directory = pi_open_run_directory();
  int fd = pi_open_file_at(directory.fd, PI_REQUEST_FILE, O_RDWR | O_NOFOLLOW | O_NONBLOCK);
  if (fd >= 0)
    pi_keep(file, fd);
  bool is_valid = fd >= 0 && read_line(file->fd, line);
  if (unlinkat(directory.fd, PI_REQUEST_FILE, 0) != 0)
    is_valid &= unlinkat(directory.fd, PI_REQUEST_FILE, AT_REMOVEDIR) == 0;
  pi_close_directory(directory);
  pi_unlock(&guard);
  return is_valid;
}

static bool answer(const struct pi_kept *file, const char *line) {
  return write(pi_kept_fd(file), line, strlen(line)) > 0;
}

static bool carry_out(const char *line) {
  if (pi_starts_with(line, PI_REQUEST_SNAPSHOT))
    return pi_write_kept_snapshot(line + strlen(PI_REQUEST_SNAPSHOT));
  bool pauses = strcmp(line, PI_REQUEST_PAUSE) == 0;
  if (!pauses && strcmp(line, PI_REQUEST_RESUME) != 0)
    return false;
  struct pi_guard guard;
  pi_lock(&guard);
  (pauses ? pi_pause : pi_resume)();
  pi_unlock(&guard);
  pi_write_results(PI_STILL_RUNNING, "running");
  return true;
}

void pi_serve_request(void) {
  struct stat status;
  if (!pi_look_in_run_directory(PI_REQUEST_FILE, &status) ||
      (is_from_owner(&status) && !status.st_size)) /* its line is about to come */
    return;
  struct pi_kept file = {0};
  char line[PI_REQUEST_SIZE];
  if (take(&file, line) && answer(&file, PI_REQUEST_TAKEN))
    answer(&file, carry_out(line) ? PI_REQUEST_DONE : PI_REQUEST_FAILED);
  pi_kept_close(&file);
}
