/* perf_event fds inside someone else's process. The program may close one and reuse its
 * number, so each is known by the kernel's event ID as well. */
#ifndef PAPIINSTR_COMMON_EVENTS_FDS_H
#define PAPIINSTR_COMMON_EVENTS_FDS_H

#include <linux/perf_event.h>
#include <stdbool.h>
#include <stdint.h>

/* All zeros is no fd: event IDs start at 1. */
struct pi_perf_fd {
  int number;
  uint64_t id;
};

/* perf_event_open, close-on-exec. Returns -1 and sets errno if it fails. */
int pi_perf_open(struct perf_event_attr *attr, int thread, int cpu, int leader);

/* No fd, unless `number` is a perf event. */
struct pi_perf_fd pi_perf_fd_of(int number);
/* One system call. */
bool pi_perf_fd_is_ours(const struct pi_perf_fd *fd);
void pi_perf_fd_close(struct pi_perf_fd *fd);

/* A copy of any fd that is out of the program's way and closed on exec; -1 if there is no room. It
 * may raise RLIMIT_NOFILE for a moment, so in the runtime it needs the lock. */
int pi_high_copy(int number);
/* Puts such a copy in its place. If there is no room, closes it and returns false. */
bool pi_perf_fd_stow(struct pi_perf_fd *fd);

/* The number from which ours start. */
int pi_first_high_fd(void);

/* Not a cancellation point, unlike close. */
void pi_close_fd(int number);

#endif
