#include "runtime/process/job.h"

#include "runtime/base/identity.h"
#include "runtime/base/open.h"
#include "runtime/base/options.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
  /* In /proc/PID/stat. The name, which may hold anything, is field 2. */
  PARENT_FIELD = 4,
  START_TIME_FIELD = 22,
  MOST_WRAPPERS = 8, /* scripts between a launcher and its ranks */
};

/* FNV-1a. */
void pi_digest(char *digest, const char *text) {
  uint64_t hash = UINT64_C(0xcbf29ce484222325);
  for (; *text; text++)
    hash = (hash ^ (unsigned char)*text) * UINT64_C(0x100000001b3);
  snprintf(digest, PI_DIGEST_LENGTH + 1, "%016llx", (unsigned long long)hash);
}

static size_t read_about(pid_t process, const char *file, char *text, size_t size) {
  char path[64];
  if (process)
    snprintf(path, sizeof path, "/proc/%d/%s", process, file);
  else
    snprintf(path, sizeof path, "/proc/self/%s", file);
  return pi_read_small_file(path, text, size);
}

struct pi_lineage pi_lineage_of(pid_t process) {
  struct pi_lineage lineage = {0};
  char stat[512];
  read_about(process, "stat", stat, sizeof stat);
  const char *field = strrchr(stat, ')');
  for (int number = 3; number <= START_TIME_FIELD && field && (field = strchr(field + 1, ' '));
       number++) {
    if (number == PARENT_FIELD)
      lineage.parent = (pid_t)strtol(field, NULL, 10);
    else if (number == START_TIME_FIELD)
      lineage.start_time = strtoull(field, NULL, 10);
  }
  return lineage;
}

void pi_job_of_process(char *job, pid_t process) {
  char boot[40], text[sizeof boot + sizeof pi_process.host + 64];
  pi_read_small_file("/proc/sys/kernel/random/boot_id", boot, sizeof boot);
  unsigned long long start_time = pi_lineage_of(process).start_time;
  snprintf(text, sizeof text, "%s %s %d %llu", boot, pi_process.host,
           process ? process : pi_process.id, start_time ? start_time : pi_process.start_wall_ns);
  pi_digest(job, text);
}

/* MPICH's launcher tells its ranks nothing, but gives one address to all its proxies.
 */
static bool job_of_hydra(char *job) {
  pid_t ancestor = 0;
  for (int i = 0; i < MOST_WRAPPERS && (ancestor = pi_lineage_of(ancestor).parent); i++) {
    char words[1024];
    const char *end = words + read_about(ancestor, "cmdline", words, sizeof words);
    for (const char *word = words, *next; word < end; word = next) {
      next = word + strlen(word) + 1;
      if (next < end && strcmp(word, "--control-port") == 0) {
        pi_digest(job, next);
        return true;
      }
    }
  }
  return false;
}

bool pi_job_of_ranks(char *job) {
  /* mpirun starts its daemons with srun on other nodes only, so Slurm's step comes last. */
  static const char *const names[] = {"OMPI_MCA_orte_precondition_transports", "PMIX_NAMESPACE",
                                      "PALS_APID", "ALPS_APP_ID", "FLUX_JOB_ID"};
  if (!pi_options.rank)
    return false;
  for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
    if (secure_getenv(names[i])) {
      pi_digest(job, secure_getenv(names[i]));
      return true;
    }
  }
  if (job_of_hydra(job))
    return true;
  const char *allocation = secure_getenv("SLURM_JOB_ID"), *step = secure_getenv("SLURM_STEP_ID");
  if (allocation && step) {
    char text[64];
    snprintf(text, sizeof text, "%s.%s", allocation, step);
    pi_digest(job, text);
  } else if (!allocation) { /* a batch script has a rank too, but is no launcher */
    pi_job_of_process(job, pi_lineage_of(0).parent);
  }
  return *job;
}
