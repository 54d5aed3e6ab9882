#include "runtime/compat/pcm/memory.h"

#include "common/prefix.h"
#include "common/events/group.h"
#include "common/events/sysfs.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
  BYTES_IN_A_TRANSFER = 64
};

/* Events are those that the kernel lists, or fields. A CPU may offer the same traffic under two of
 * these rows, so the first that it has is taken. */
static const struct controller {
  const char *pmu_prefix;
  const char *events[2][PI_PCM_DIRECTIONS]; /* for each half of a channel */
} controllers[] = {
    {"uncore_imc", {{"cas_count_read", "cas_count_write"}}},
    {"uncore_imc",
     {{"cas_count_read_sch0", "cas_count_write_sch0"},
      {"cas_count_read_sch1", "cas_count_write_sch1"}}},
    {"uncore_imc", {{"data_reads", "data_writes"}}},
    {"uncore_imc_free_running", {{"data_read", "data_write"}}},
    {"amd_umc", {{"event=0x0a,rdwrmask=1", "event=0x0a,rdwrmask=2"}}},
};

struct search {
  struct pi_pcm_memory *memory;
  const struct controller *controller;
  bool (*is_wanted)(int cpu);
  int error;
};

/* These PMUs refuse any exclusion of a mode. */
static int add_channel(struct pi_pcm_memory *memory, const char *pmu, uint64_t config, int cpu,
                       enum pi_pcm_direction direction) {
  struct pi_pcm_channel *channels =
      reallocarray(memory->channels, memory->count + 1, sizeof *channels);
  if (!channels)
    return ENOMEM;
  memory->channels = channels;
  struct perf_event_attr attr = {.type = (uint32_t)pi_pmu_type(pmu),
                                 .config = config,
                                 .read_format = PERF_FORMAT_TOTAL_TIME_ENABLED |
                                                PERF_FORMAT_TOTAL_TIME_RUNNING};
  int number = pi_perf_open(&attr, -1, cpu, -1);
  if (number < 0)
    return errno;
  channels[memory->count] = (struct pi_pcm_channel){pi_perf_fd_of(number), direction};
  return pi_perf_fd_stow(&channels[memory->count++].fd) ? 0 : EMFILE;
}

/* A PMU's cpumask has one CPU for each socket that it is in. */
static void add_event(struct search *search, const char *pmu, const char *event,
                      enum pi_pcm_direction direction) {
  uint64_t config;
  cpu_set_t cpus;
  if (!event || !(strchr(event, '=') ? pi_pmu_encode : pi_pmu_event)(pmu, event, &config) ||
      !pi_pmu_cpus(pmu, "cpumask", &cpus))
    return;
  for (int cpu = 0; cpu < CPU_SETSIZE && !search->error; cpu++)
    if (CPU_ISSET((unsigned)cpu, &cpus) && search->is_wanted(cpu))
      search->error = add_channel(search->memory, pmu, config, cpu, direction);
}

static void add_pmu(const char *pmu, void *context) {
  struct search *search = context;
  const struct controller *controller = search->controller;
  if (!pi_starts_with(pmu, controller->pmu_prefix))
    return;
  for (unsigned half = 0; half < 2; half++)
    for (enum pi_pcm_direction direction = 0; direction < PI_PCM_DIRECTIONS; direction++)
      add_event(search, pmu, controller->events[half][direction], direction);
}

int pi_pcm_memory_open(struct pi_pcm_memory *memory, bool (*is_wanted)(int cpu)) {
  struct search search = {memory, controllers, is_wanted, 0};
  const struct controller *end = controllers + sizeof controllers / sizeof *controllers;
  for (; search.controller < end && !memory->count && !search.error; search.controller++)
    pi_each_pmu(add_pmu, &search);
  if (search.error)
    pi_pcm_memory_close(memory);
  return search.error || memory->count ? search.error : ENOENT;
}

bool pi_pcm_memory_read(const struct pi_pcm_memory *memory, int64_t bytes[PI_PCM_DIRECTIONS]) {
  bytes[PI_PCM_READ] = bytes[PI_PCM_WRITTEN] = 0;
  for (unsigned i = 0; i < memory->count; i++) {
    const struct pi_pcm_channel *channel = &memory->channels[i];
    struct {
      uint64_t transfers, enabled_ns, running_ns;
    } reading;
    if (!pi_perf_fd_is_ours(&channel->fd) ||
        syscall(SYS_read, channel->fd.number, &reading, sizeof reading) != sizeof reading ||
        !pi_ran_throughout(PI_SCOPE_CPU, reading.enabled_ns, reading.running_ns))
      return false;
    bytes[channel->direction] += (int64_t)reading.transfers * BYTES_IN_A_TRANSFER;
  }
  return true;
}

void pi_pcm_memory_close(struct pi_pcm_memory *memory) {
  while (memory->count)
    pi_perf_fd_close(&memory->channels[--memory->count].fd);
  free(memory->channels);
  memory->channels = NULL;
}
