#include "runtime/base/blank.h"

#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

bool pi_map_blank(const volatile void *start, size_t size) {
  size_t offset = (uintptr_t)start % (size_t)sysconf(_SC_PAGESIZE);
  void *page = (void *)((uintptr_t)start - offset);
  return start && mmap(page, offset + size, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0) == page;
}
