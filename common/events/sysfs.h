/* What the kernel says in /sys and /proc about its PMUs. Nothing here allocates. */
#ifndef PAPIINSTR_COMMON_EVENTS_SYSFS_H
#define PAPIINSTR_COMMON_EVENTS_SYSFS_H

#include <sched.h>
#include <stdbool.h>
#include <stdint.h>

/* Reads as much of a file as fits, and ends it with a null. False if it is absent or empty. */
bool pi_read_text(const char *path, char *text, size_t size);
long pi_read_number(const char *path, long otherwise);

/* Visits the name of each PMU. */
void pi_each_pmu(void (*visit)(const char *pmu, void *context), void *context);
/* Its perf_event_attr.type, or -1. */
long pi_pmu_type(const char *pmu);
/* A list such as 0-7,16 from one of its files. False if it has no CPU. */
bool pi_pmu_cpus(const char *pmu, const char *file, cpu_set_t *cpus);
/* From fields such as event=0x04,umask=0x03. False if the PMU lacks one of them. */
bool pi_pmu_encode(const char *pmu, const char *fields, uint64_t *config);
/* The same for an event that the kernel lists by name. */
bool pi_pmu_event(const char *pmu, const char *name, uint64_t *config);

#endif
