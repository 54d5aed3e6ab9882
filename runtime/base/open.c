#include "runtime/base/open.h"

#include "runtime/base/lock.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

int pi_open_file_at(int directory, const char *path, int flags) {
  const mode_t mode = 0664; /* not for all, even under a daemon's umask of 0 */
  int fd = openat(directory, path, flags | O_CLOEXEC, mode);
  if (fd >= 0 || errno != EMFILE)
    return fd;
  /* Under the lock, or another thread would take the raised limit for the program's. */
  struct pi_guard guard;
  pi_lock(&guard);
  struct rlimit limit;
  if (getrlimit(RLIMIT_NOFILE, &limit) == 0) {
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){limit.rlim_max, limit.rlim_max});
    fd = openat(directory, path, flags | O_CLOEXEC, mode);
    guard.error_number = errno;
    setrlimit(RLIMIT_NOFILE, &limit);
  }
  pi_unlock(&guard);
  return fd;
}

int pi_open_file(const char *path, int flags) {
  return pi_open_file_at(AT_FDCWD, path, flags);
}

void pi_permit(int directory, const char *path, mode_t permissions) {
  struct stat status;
  if (fstatat(directory, path, &status, AT_SYMLINK_NOFOLLOW) != 0 ||
      (status.st_mode & permissions) == permissions)
    return;
  int fd = pi_open_file_at(directory, path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW);
  if (fd < 0)
    return;
  if (fstat(fd, &status) == 0)
    fchmod(fd, (status.st_mode & ALLPERMS) | permissions);
  close(fd);
}

int pi_make_directory(int directory, const char *path) {
  if (mkdirat(directory, path, S_IRWXU | S_IRWXG | S_IROTH | S_IXOTH) != 0)
    return -1;
  pi_permit(directory, path, S_IRWXU);
  return 0;
}

size_t pi_read_small_file(const char *path, char *text, size_t size) {
  int fd = pi_open_file(path, O_RDONLY);
  size_t length = 0;
  for (ssize_t got; fd >= 0 && (got = read(fd, text + length, size - 1 - length)) > 0;)
    length += (size_t)got;
  if (fd >= 0)
    close(fd);
  text[length] = '\0';
  return length;
}
