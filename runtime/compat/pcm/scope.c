#include "runtime/compat/pcm/scope.h"

#include "common/events/sysfs.h"
#include "common/events/usage.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
  LISTING_TRIES = 100
};

void pi_pcm_scope_close(struct pi_pcm_scope *scope) {
  while (scope->group_count)
    pi_groups_close(&scope->groups[--scope->group_count]);
  pi_pcm_memory_close(&scope->memory);
  free(scope->groups);
  scope->groups = NULL;
}

static int add_group(struct pi_pcm_scope *scope, const struct pi_event_plan *plan,
                     enum pi_scope kind, int which) {
  struct pi_groups *groups = &scope->groups[scope->group_count];
  pi_groups_open(groups, plan, pi_all_terms(plan) & ~scope->by_rusage, kind, which);
  for (struct pi_group *group = groups->each; group < groups->each + PI_MAX_GROUPS; group++)
    for (unsigned i = 0; i < group->size && !groups->error; i++)
      if (!pi_perf_fd_stow(&group->members[i]))
        groups->error = EMFILE;
  if (groups->error) {
    pi_groups_close(groups);
    return groups->error;
  }
  pi_groups_enable(groups);
  scope->group_count += groups->terms != 0;
  return 0;
}

/* -1 for a CPU that is offline. */
static long socket_of(int cpu) {
  char path[96];
  snprintf(path, sizeof path, "/sys/devices/system/cpu/cpu%d/topology/physical_package_id", cpu);
  return pi_read_number(path, -1);
}

static bool is_on_first_socket(int cpu) {
  return socket_of(cpu) == socket_of(0);
}

static bool is_anywhere(int cpu) {
  (void)cpu;
  return true;
}

static int open_cpus(struct pi_pcm_scope *scope, const struct pi_event_plan *plan) {
  int cpus = scope->extent == PI_PCM_CORE ? 1 : (int)sysconf(_SC_NPROCESSORS_CONF);
  scope->groups = calloc((size_t)cpus, sizeof *scope->groups);
  int error = scope->groups ? 0 : ENOMEM;
  for (int cpu = 0; cpu < cpus && !error; cpu++) {
    if (scope->extent != PI_PCM_SOCKET || is_on_first_socket(cpu))
      error = add_group(scope, plan, PI_SCOPE_CPU, cpu);
    error = error == ENODEV && cpu > 0 ? 0 : error;
  }
  return error;
}

struct threads {
  int count;
  struct dirent **entries;
};

static int is_thread(const struct dirent *entry) {
  return entry->d_name[0] != '.';
}

static struct threads list_threads(void) {
  struct threads threads = {0};
  threads.count = scandir("/proc/self/task", &threads.entries, is_thread, versionsort);
  return threads;
}

static void free_threads(struct threads threads) {
  for (int i = 0; i < threads.count; i++)
    free(threads.entries[i]);
  free(threads.entries);
}

static bool has_new_thread(struct threads before) {
  struct threads now = list_threads();
  int known = 0;
  for (int i = 0; i < before.count && known < now.count; i++)
    known += strcmp(before.entries[i]->d_name, now.entries[known]->d_name) == 0;
  free_threads(now);
  return known < now.count;
}

/* A thread that starts later inherits its creator's group. One that starts meanwhile may or may
 * not have, so that is EAGAIN. The plan has opened before, so EINVAL and ENODEV too can only mean
 * that a thread started or ended between two members of a group. */
static int open_threads(struct pi_pcm_scope *scope, const struct pi_event_plan *plan) {
  struct threads threads = list_threads();
  if (threads.count <= 0)
    return ENOENT;
  scope->groups = calloc((size_t)threads.count, sizeof *scope->groups);
  int error = scope->groups ? 0 : ENOMEM;
  for (int i = 0; i < threads.count && !error; i++) {
    int thread = (int)strtol(threads.entries[i]->d_name, NULL, 10);
    error = add_group(scope, plan, PI_SCOPE_THREAD_TREE, thread);
    error = error == ESRCH ? 0 : error;
  }
  if (error == EINVAL || error == ENODEV || has_new_thread(threads))
    error = EAGAIN;
  free_threads(threads);
  return error;
}

int pi_pcm_scope_open(struct pi_pcm_scope *scope, const struct pi_event_plan *plan,
                      enum pi_pcm_extent extent) {
  *scope = (struct pi_pcm_scope){.extent = extent, .plan = plan};
  if (extent != PI_PCM_PROCESS && !pi_terms_of_kind(plan, PI_TERM_USAGE) &&
      open_cpus(scope, plan) == 0)
    return 0;
  scope->extent = PI_PCM_PROCESS;
  scope->by_rusage = pi_usage_terms(plan);
  int error = EAGAIN;
  for (int tries = 0; tries < LISTING_TRIES && error == EAGAIN; tries++) {
    pi_pcm_scope_close(scope);
    error = open_threads(scope, plan);
  }
  if (error)
    pi_pcm_scope_close(scope);
  return error;
}

const char *pi_pcm_scope_add_memory(struct pi_pcm_scope *scope) {
  if (scope->extent != PI_PCM_SOCKET && scope->extent != PI_PCM_SYSTEM)
    return "memory controllers count for whole sockets, and the scope is the process";
  int error = pi_pcm_memory_open(&scope->memory,
                                 scope->extent == PI_PCM_SOCKET ? is_on_first_socket : is_anywhere);
  if (error == ENOENT)
    return "this kernel offers no events of the memory controllers";
  return error ? strerrordesc_np(error) : NULL;
}

bool pi_pcm_scope_read(const struct pi_pcm_scope *scope, struct pi_pcm_counts *totals) {
  *totals = (struct pi_pcm_counts){0};
  for (unsigned i = 0; i < scope->group_count; i++) {
    const struct pi_groups *groups = &scope->groups[i];
    uint64_t values[PI_MAX_TERMS] = {0};
    if (pi_groups_read(groups, groups->terms, values) != groups->terms)
      return false;
    for (unsigned term = 0; term < PI_MAX_TERMS; term++)
      totals->terms[term] += (int64_t)values[term];
  }
  struct rusage usage;
  if (scope->by_rusage && getrusage(RUSAGE_SELF, &usage) != 0)
    return false;
  pi_usage_store(scope->plan, scope->by_rusage, &usage, (uint64_t *)totals->terms);
  return pi_pcm_memory_read(&scope->memory, totals->bytes);
}
