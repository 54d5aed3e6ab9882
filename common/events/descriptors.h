/* perf_event descriptors inside someone else's process. The program may close one and reuse its
 * number, so each is known by the kernel's event ID as well. */
#ifndef PAPIINSTR_COMMON_EVENTS_DESCRIPTORS_H
#define PAPIINSTR_COMMON_EVENTS_DESCRIPTORS_H

#include <stdbool.h>
#include <stdint.h>

/* All zeros is no descriptor: event IDs start at 1. */
struct pi_perf_fd {
  int number;
  uint64_t id;
};

/* No descriptor, unless `number` is a perf event. */
struct pi_perf_fd pi_perf_fd_of(int number);
/* One system call. */
bool pi_perf_fd_is_ours(const struct pi_perf_fd *fd);
void pi_perf_fd_close(struct pi_perf_fd *fd);
/* Moves it out of the program's way. If there is no room, closes it and returns false. */
bool pi_perf_fd_stow(struct pi_perf_fd *fd);

/* The number from which ours start. */
int pi_first_high_descriptor(void);

/* The number in a file of /proc or /sys. */
long pi_read_number(const char *path, long otherwise);

/* Not a cancellation point, unlike close. */
void pi_close_descriptor(int number);

#endif
