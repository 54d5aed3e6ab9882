/* A plan counted over many CPUs or many threads, with one group for each. */
#ifndef PAPIINSTR_RUNTIME_PCM_SCOPE_H
#define PAPIINSTR_RUNTIME_PCM_SCOPE_H

#include "common/events/group.h"

enum pi_pcm_extent {
  PI_PCM_CORE,
  PI_PCM_SOCKET,
  PI_PCM_SYSTEM,
  PI_PCM_PROCESS,
};

struct pi_pcm_scope {
  enum pi_pcm_extent extent;
  uint32_t by_rusage; /* the term for context switches, where the kernel's event is forbidden */
  unsigned group_count;
  struct pi_group *groups;
};

/* Counts the process instead if `extent` is not permitted. Returns 0 or an errno. */
int pi_pcm_scope_open(struct pi_pcm_scope *scope, const struct pi_event_plan *plan,
                      enum pi_pcm_extent extent);
/* Each term's running total. False if any group has failed. */
bool pi_pcm_scope_read(const struct pi_pcm_scope *scope, int64_t totals[PI_MAX_TERMS]);
void pi_pcm_scope_close(struct pi_pcm_scope *scope);

#endif
