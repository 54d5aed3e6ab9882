#include "runtime/output/files.h"

#include "common/events/fds.h"
#include "runtime/base/lock.h"
#include "runtime/base/open.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static uid_t owner = PI_SAME_USER;
static _Thread_local struct {
  bool is_on;
  int next_fd;
} beside_program;

void pi_write_beside_program(bool is_on) {
  beside_program.is_on = is_on;
  beside_program.next_fd = is_on ? pi_first_high_fd() : 0;
}

bool pi_was_closed_by_program(int error_number) {
  return beside_program.is_on && error_number == EBADF;
}

static int any_high_copy(int fd) {
  struct pi_guard guard;
  pi_lock(&guard); /* the writer may have lent it */
  int high = pi_high_copy(fd);
  guard.error_number = errno;
  pi_unlock(&guard);
  return high;
}

static int moved_high(int fd) {
  int high = beside_program.is_on ? fcntl(fd, F_DUPFD_CLOEXEC, beside_program.next_fd) : -1;
  if (high >= 0)
    beside_program.next_fd = high + 1;
  else if ((high = any_high_copy(fd)) < 0)
    return errno == EBADF ? -1 : fd;
  close(fd);
  return high;
}

static int open_at(int directory, const char *name, int flags) {
  int fd = pi_open_file_at(directory, name, flags);
  return fd >= 0 && beside_program.is_on ? moved_high(fd) : fd;
}

void pi_keep(struct pi_kept *kept, int fd) {
  fd = moved_high(fd);
  struct stat status = {0};
  fstat(fd, &status);
  *kept = (struct pi_kept){true, fd, status.st_dev, status.st_ino};
}

bool pi_is_kept_file(const struct pi_kept *kept, int fd) {
  struct stat status;
  return fstat(fd, &status) == 0 && status.st_dev == kept->device && status.st_ino == kept->inode;
}

/* Under a seccomp filter that forbids asking, it has to be trusted. */
int pi_kept_fd(const struct pi_kept *kept) {
  errno = 0;
  return kept->is_open && (pi_is_kept_file(kept, kept->fd) || errno == EPERM) ? kept->fd : -1;
}

bool pi_kept_close(struct pi_kept *kept) {
  int fd = pi_kept_fd(kept);
  kept->is_open = false;
  return fd < 0 || close(fd) == 0;
}

void pi_files_give_to(uid_t user) {
  owner = user;
}

/* Failure shows when that user cannot write. */
int pi_given(int fd) {
  if (fd >= 0 && owner != PI_SAME_USER && fchownat(fd, "", owner, (gid_t)-1, AT_EMPTY_PATH) != 0)
    errno = 0;
  return fd;
}

int pi_open_directory(const char *path) {
  return open_at(AT_FDCWD, path, O_PATH | O_DIRECTORY);
}

int pi_open_subdirectory(int directory, const char *name) {
  return open_at(directory, name, O_PATH | O_DIRECTORY | O_NOFOLLOW);
}

int pi_make_subdirectory(int directory, const char *name) {
  if (pi_make_directory(directory, name) != 0)
    return -1;
  return pi_given(pi_open_subdirectory(directory, name));
}

int pi_open_or_make_subdirectory(int directory, const char *name) {
  int fd = pi_make_subdirectory(directory, name);
  return fd < 0 && errno == EEXIST ? pi_open_subdirectory(directory, name) : fd;
}

const char *pi_hidden_name(char *buffer, const char *name) {
  snprintf(buffer, PI_FILE_NAME_SIZE, ".%s.part", name);
  return buffer;
}

int pi_create(int directory, const char *name) {
  const int flags = O_WRONLY | O_CREAT | O_EXCL;
  int fd = open_at(directory, name, flags);
  if (fd < 0 && errno == EEXIST && unlinkat(directory, name, 0) == 0)
    fd = open_at(directory, name, flags);
  return pi_given(fd);
}

int pi_create_hidden(int directory, const char *name) {
  char hidden[PI_FILE_NAME_SIZE];
  return pi_create(directory, pi_hidden_name(hidden, name));
}

static bool copy_bytes(int from, int to) {
  char bytes[16 << 10];
  for (ssize_t size; (size = read(from, bytes, sizeof bytes));) {
    errno = size > 0 ? ENOSPC : errno; /* what a short write means */
    if (size < 0 || write(to, bytes, (size_t)size) != size)
      return false;
  }
  return true;
}

/* Another user may have put a hard link to a secret in the file's place. */
bool pi_link_or_copy(int directory, const char *name, int new_directory, const char *new_name) {
  if (linkat(directory, name, new_directory, new_name, 0) == 0)
    return true;
  int from = open_at(directory, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK), to = -1;
  struct stat status;
  if (from >= 0 && fstat(from, &status) == 0 && status.st_nlink == 1)
    to = pi_create(new_directory, new_name);
  bool is_whole = to >= 0 && copy_bytes(from, to);
  int error_number = errno;
  if (from >= 0)
    close(from);
  if (to >= 0 && close(to) != 0)
    return false;
  errno = error_number;
  return is_whole;
}

/* O_NONBLOCK: the name may now be a pipe's. */
int pi_reopen(int directory, const char *name, const struct pi_kept *kept) {
  int fd = pi_open_file_at(directory, name, O_WRONLY | O_NOFOLLOW | O_NONBLOCK);
  if (fd < 0 || pi_is_kept_file(kept, fd))
    return fd;
  close(fd);
  errno = ESTALE;
  return -1;
}
