/* A plan counted over many CPUs or many threads, with groups for each. */
#ifndef PAPIINSTR_RUNTIME_COMPAT_PCM_SCOPE_H
#define PAPIINSTR_RUNTIME_COMPAT_PCM_SCOPE_H

#include "common/events/group.h"
#include "runtime/compat/pcm/memory.h"

enum pi_pcm_extent {
  PI_PCM_CORE,
  PI_PCM_SOCKET,
  PI_PCM_SYSTEM,
  PI_PCM_PROCESS,
};

struct pi_pcm_scope {
  enum pi_pcm_extent extent;
  const struct pi_event_plan *plan;
  uint32_t by_rusage;
  unsigned group_count;
  struct pi_groups *groups;
  struct pi_pcm_memory memory;
};

struct pi_pcm_counts {
  int64_t terms[PI_MAX_TERMS];
  int64_t bytes[PI_PCM_DIRECTIONS];
};

/* Counts the process instead if `extent` is not permitted. Returns 0 or an errno. */
int pi_pcm_scope_open(struct pi_pcm_scope *scope, const struct pi_event_plan *plan,
                      enum pi_pcm_extent extent);
/* Adds the memory controllers. Returns null, or why they cannot be counted. */
const char *pi_pcm_scope_add_memory(struct pi_pcm_scope *scope);
/* Running totals. False if anything has failed. */
bool pi_pcm_scope_read(const struct pi_pcm_scope *scope, struct pi_pcm_counts *totals);
void pi_pcm_scope_close(struct pi_pcm_scope *scope);

#endif
