/* The bytes that pass through the memory controllers, which count for a whole socket. */
#ifndef PAPIINSTR_RUNTIME_COMPAT_PCM_MEMORY_H
#define PAPIINSTR_RUNTIME_COMPAT_PCM_MEMORY_H

#include "common/events/fds.h"

enum pi_pcm_direction {
  PI_PCM_READ,
  PI_PCM_WRITTEN,
  PI_PCM_DIRECTIONS
};

struct pi_pcm_memory {
  unsigned count; /* 0 while closed */
  struct pi_pcm_channel {
    struct pi_perf_fd fd;
    enum pi_pcm_direction direction;
  } * channels;
};

/* Opens the controllers on whose CPUs `is_wanted` is true: all, or none. Returns 0 or an errno,
 * which is ENOENT if the kernel offers none. */
int pi_pcm_memory_open(struct pi_pcm_memory *memory, bool (*is_wanted)(int cpu));
bool pi_pcm_memory_read(const struct pi_pcm_memory *memory, int64_t bytes[PI_PCM_DIRECTIONS]);
void pi_pcm_memory_close(struct pi_pcm_memory *memory);

#endif
