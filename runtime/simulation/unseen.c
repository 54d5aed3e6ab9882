#include "runtime/simulation/unseen.h"

#include "runtime/base/modules.h"
#include "common/events/fds.h"

#include <sys/mman.h>
#include <unistd.h>

enum {
  MOST_MODULES = 256,
  PERIOD_NS = 1000000,
};

struct sample {
  struct perf_event_header header;
  uint64_t address;
};

static struct { uintptr_t start, size; } seen[MOST_MODULES];
static unsigned seen_count;

static bool add_if_around(const struct pi_module *module, void *address) {
  if (!pi_module_segment(module, address))
    return true;
  for (const Elf64_Phdr *part = module->segments; part < module->segments + module->segment_count;
       part++) {
    if (part->p_type != PT_LOAD || !(part->p_flags & PF_X) || seen_count == MOST_MODULES)
      continue;
    seen[seen_count].start = module->base + part->p_vaddr;
    seen[seen_count].size = part->p_memsz;
    __atomic_store_n(&seen_count, seen_count + 1, __ATOMIC_RELEASE);
  }
  return false;
}

void pi_unseen_add_module(const void *address) {
  pi_modules_visit(add_if_around, (void *)address);
}

static size_t ring_size(void) {
  return 2 * (size_t)sysconf(_SC_PAGESIZE);
}

void pi_unseen_open(struct pi_unseen *watch) {
  struct perf_event_attr attr = {.type = PERF_TYPE_SOFTWARE,
                                 .size = sizeof attr,
                                 .config = PERF_COUNT_SW_TASK_CLOCK,
                                 .sample_period = PERIOD_NS,
                                 .sample_type = PERF_SAMPLE_IP,
                                 .exclude_kernel = 1,
                                 .exclude_hv = 1};
  int fd = pi_perf_open(&attr, 0, -1, -1);
  if (fd < 0)
    return;
  void *ring = mmap(NULL, ring_size(), PROT_READ, MAP_SHARED, fd, 0);
  pi_close_fd(fd);
  watch->position = 0;
  watch->ring = ring == MAP_FAILED ? NULL : ring;
}

void pi_unseen_close(struct pi_unseen *watch) {
  pi_unseen_update(watch);
  if (watch->ring)
    munmap((void *)watch->ring, ring_size());
  watch->ring = NULL;
}

static bool is_seen(uintptr_t address) {
  for (unsigned i = 0, count = __atomic_load_n(&seen_count, __ATOMIC_ACQUIRE); i < count; i++)
    if (address - seen[i].start < seen[i].size)
      return true;
  return false;
}

/* Samples that were overwritten are taken to be like those that are left. */
void pi_unseen_update(struct pi_unseen *watch) {
  if (!watch->ring)
    return;
  uint64_t head = watch->ring->data_head, room = watch->ring->data_size;
  __atomic_thread_fence(__ATOMIC_ACQUIRE);
  uint64_t all = (head - watch->position) / sizeof(struct sample), read = 0, unseen = 0;
  const volatile char *samples = (const volatile char *)watch->ring + watch->ring->data_offset;
  for (; read < all && read < room / sizeof(struct sample); read++) {
    uint64_t at = (head - (read + 1) * sizeof(struct sample)) & (room - 1);
    unseen += !is_seen(((const volatile struct sample *)(samples + at))->address);
  }
  watch->position = head;
  watch->samples += all;
  watch->unseen += read ? unseen * all / read : 0;
}
