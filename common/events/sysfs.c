#include "common/events/sysfs.h"

#include "common/prefix.h"
#include "common/events/fds.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#define PMUS "/sys/bus/event_source/devices"

enum {
  TEXT_SIZE = 256
};

/* Not open, which is a cancellation point. */
static int open_to_read(const char *path) {
  return (int)syscall(SYS_openat, AT_FDCWD, path, O_RDONLY | O_CLOEXEC);
}

bool pi_read_text(const char *path, char *text, size_t size) {
  int fd = open_to_read(path);
  long length = fd < 0 ? 0 : syscall(SYS_read, fd, text, size - 1);
  if (fd >= 0)
    pi_close_fd(fd);
  text[length > 0 ? length : 0] = '\0';
  return length > 0;
}

long pi_read_number(const char *path, long otherwise) {
  char text[24];
  return pi_read_text(path, text, sizeof text) ? strtol(text, NULL, 10) : otherwise;
}

void pi_each_pmu(void (*visit)(const char *pmu, void *context), void *context) {
  int fd = open_to_read(PMUS);
  if (fd < 0)
    return;
  _Alignas(struct dirent64) char entries[1024];
  for (long size; (size = syscall(SYS_getdents64, fd, entries, sizeof entries)) > 0;)
    for (long at = 0; at < size; at += ((struct dirent64 *)(entries + at))->d_reclen)
      visit(((struct dirent64 *)(entries + at))->d_name, context);
  pi_close_fd(fd);
}

/* The file's name is `folder` and then `name` up to any =. */
static bool read_pmu_file(const char *pmu, const char *folder, const char *name,
                          char text[TEXT_SIZE]) {
  char path[TEXT_SIZE];
  snprintf(path, sizeof path, PMUS "/%.64s/%s%.*s", pmu, folder, (int)strcspn(name, "="), name);
  return pi_read_text(path, text, TEXT_SIZE);
}

long pi_pmu_type(const char *pmu) {
  char text[TEXT_SIZE];
  return read_pmu_file(pmu, "", "type", text) ? strtol(text, NULL, 10) : -1;
}

/* Takes N or N-M, and a comma after it. */
static bool take_range(char **text, unsigned long *first, unsigned long *last) {
  if (**text < '0' || **text > '9')
    return false;
  *first = *last = strtoul(*text, text, 10);
  if (**text == '-')
    *last = strtoul(*text + 1, text, 10);
  *text += **text == ',';
  return true;
}

bool pi_pmu_cpus(const char *pmu, const char *file, cpu_set_t *cpus) {
  char text[TEXT_SIZE], *rest = text;
  unsigned long first, last;
  CPU_ZERO(cpus);
  read_pmu_file(pmu, "", file, text);
  while (take_range(&rest, &first, &last))
    for (; first <= last && first < CPU_SETSIZE; first++)
      CPU_SET(first, cpus);
  return rest != text;
}

/* A field's format is such as config:0-7,32-35: the bits that its value is spread over. */
static bool place_field(const char *pmu, const char *field, uint64_t value, uint64_t *config) {
  char format[TEXT_SIZE], *rest = format + strlen("config:");
  if (!read_pmu_file(pmu, "format/", field, format) || !pi_starts_with(format, "config:"))
    return false;
  for (unsigned long first, last; take_range(&rest, &first, &last);)
    for (; first <= last && first < 64; first++, value >>= 1)
      *config |= (value & 1) << first;
  return value == 0;
}

bool pi_pmu_encode(const char *pmu, const char *fields, uint64_t *config) {
  *config = 0;
  for (char *end;; fields = end + 1) {
    const char *equals = strchr(fields, '=');
    if (!equals || !place_field(pmu, fields, strtoull(equals + 1, &end, 0), config))
      return false;
    if (*end != ',')
      return true;
  }
}

bool pi_pmu_event(const char *pmu, const char *name, uint64_t *config) {
  char fields[TEXT_SIZE];
  return read_pmu_file(pmu, "events/", name, fields) && pi_pmu_encode(pmu, fields, config);
}
