/* Names for launches: short digests of what all their processes have in common. */
#ifndef PAPIINSTR_RUNTIME_PROCESS_JOB_H
#define PAPIINSTR_RUNTIME_PROCESS_JOB_H

#include <stdbool.h>
#include <sys/types.h>

enum {
  PI_DIGEST_LENGTH = 16 /* hexadecimal digits */
};

void pi_digest(char *digest, const char *text);

struct pi_lineage {
  pid_t parent; /* 0 if there is none, or no /proc */
  unsigned long long start_time;
};

/* 0 is this process, here and below. */
struct pi_lineage pi_lineage_of(pid_t process);

/* The job of the launch that began with `process`. It stays the same across exec. */
void pi_job_of_process(char *job, pid_t process);
/* False, and `job` is untouched, unless this is a rank that a launcher started. */
bool pi_job_of_ranks(char *job);

#endif
