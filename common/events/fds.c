#include "common/events/fds.h"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

/* The kernel's table is as long as the highest number, and fork copies it. */
enum {
  HIGHEST_START = 8192
};

void pi_close_fd(int number) {
  syscall(SYS_close, number);
}

int pi_perf_open(struct perf_event_attr *attr, int thread, int cpu, int leader) {
  attr->size = sizeof *attr;
  return (int)syscall(SYS_perf_event_open, attr, thread, cpu, leader, PERF_FLAG_FD_CLOEXEC);
}

struct pi_perf_fd pi_perf_fd_of(int number) {
  uint64_t id = 0;
  return (struct pi_perf_fd){number, ioctl(number, PERF_EVENT_IOC_ID, &id) == 0 ? id : 0};
}

bool pi_perf_fd_is_ours(const struct pi_perf_fd *fd) {
  return fd->id && pi_perf_fd_of(fd->number).id == fd->id;
}

void pi_perf_fd_close(struct pi_perf_fd *fd) {
  if (pi_perf_fd_is_ours(fd))
    pi_close_fd(fd->number);
  *fd = (struct pi_perf_fd){0};
}

int pi_first_high_fd(void) {
  struct rlimit limit = {0};
  getrlimit(RLIMIT_NOFILE, &limit);
  int top = limit.rlim_cur < HIGHEST_START ? (int)limit.rlim_cur : HIGHEST_START;
  return top - top / 16;
}

/* An fd stays valid when the soft limit drops below it again, and takes none of the
 * program's numbers. */
static int duplicate_above_limit(int number) {
  int copy = -1;
  struct rlimit limit;
  if (getrlimit(RLIMIT_NOFILE, &limit) == 0 && limit.rlim_cur < limit.rlim_max &&
      setrlimit(RLIMIT_NOFILE, &(struct rlimit){limit.rlim_max, limit.rlim_max}) == 0) {
    copy = fcntl(number, F_DUPFD_CLOEXEC, (int)limit.rlim_cur);
    setrlimit(RLIMIT_NOFILE, &limit);
  }
  return copy;
}

int pi_high_copy(int number) {
  int copy = fcntl(number, F_DUPFD_CLOEXEC, pi_first_high_fd());
  return copy < 0 ? duplicate_above_limit(number) : copy;
}

bool pi_perf_fd_stow(struct pi_perf_fd *fd) {
  int copy = pi_high_copy(fd->number);
  pi_close_fd(fd->number);
  *fd = (struct pi_perf_fd){copy, copy < 0 ? 0 : fd->id};
  return copy >= 0;
}
