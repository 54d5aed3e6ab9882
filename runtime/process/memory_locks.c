#include "runtime/process/memory_locks.h"

#include "common/arena.h"
#include "runtime/base/foreign_threads.h"
#include "runtime/base/kernel.h"
#include "runtime/base/libc.h"
#include "runtime/base/lock.h"
#include "runtime/base/open.h"
#include "runtime/base/own_memory.h"
#include "runtime/process/replacement.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
  MAPS_SIZE = 8 << 20, /* only what is used is ever mapped in */
  MOST_RANGES = PI_MOST_OWN_RANGES + 64,
};

struct own_ranges {
  struct pi_range ranges[MOST_RANGES];
  size_t count;
};

static void add_range(struct own_ranges *own, uintptr_t start, uintptr_t end) {
  uintptr_t page_size = pi_auxiliary_value(AT_PAGESZ);
  if (start && start < end && own->count < MOST_RANGES)
    own->ranges[own->count++] =
        (struct pi_range){start & -page_size, (end + page_size - 1) & -page_size};
}

#ifdef PI_STATIC_RUNTIME

static void add_libraries(struct own_ranges *own) {
  (void)own; /* they are part of the executable */
}

#else

static void add_module(struct own_ranges *own, struct pi_module module) {
  uintptr_t end = 0;
  for (size_t i = 0; i < module.segment_count; i++)
    if (module.segments[i].p_type == PT_LOAD)
      end = module.segments[i].p_vaddr + module.segments[i].p_memsz;
  add_range(own, module.base, module.base + end);
}

/* The runtime, and the namespace into which it loads libpfm and PAPI. */
static void add_libraries(struct own_ranges *own) {
  add_module(own, pi_own_module());
  for (const struct r_debug *space = pi_next_namespace(NULL); (space = pi_next_namespace(space));) {
    if (!space->r_map || !strstr(space->r_map->l_name, "/libpfm."))
      continue;
    for (const struct link_map *map = space->r_map; map; map = map->l_next)
      if (map->l_addr != space->r_ldbase)
        add_module(own, pi_module_at((const Elf64_Ehdr *)map->l_addr));
  }
}

#endif

static void find_own_ranges(struct own_ranges *own) {
  for (size_t i = 0; i < PI_MOST_OWN_RANGES; i++)
    add_range(own, __atomic_load_n(&pi_own_ranges[i].start, __ATOMIC_RELAXED),
              __atomic_load_n(&pi_own_ranges[i].end, __ATOMIC_RELAXED));
  add_libraries(own);
}

/* Cuts the first stretch that is the program's off the front of `rest`. It is empty at the end. */
static struct pi_range take_stretch(struct pi_range *rest, const struct own_ranges *own) {
  struct pi_range stretch = *rest;
  for (size_t i = 0; i < own->count && stretch.start < rest->end;) {
    const struct pi_range *range = &own->ranges[i++];
    if (range->start <= stretch.start && stretch.start < range->end) {
      stretch = (struct pi_range){range->end < rest->end ? range->end : rest->end, rest->end};
      i = 0;
    } else if (range->start > stretch.start && range->start < stretch.end) {
      stretch.end = range->start;
    }
  }
  rest->start = stretch.end;
  return stretch;
}

/* The size of the program's memory. With MCL_CURRENT in `flags` it is locked on the way. */
static size_t visit_program(const char *maps, const struct own_ranges *own, int flags) {
  size_t size = 0;
  for (char *end; *maps; maps = strchrnul(end, '\n'), maps += *maps != '\0') {
    struct pi_range rest = {.start = strtoul(maps, &end, 16)};
    rest.end = strtoul(end + 1, &end, 16);
    while (rest.start < rest.end && (intptr_t)rest.start > 0) { /* above that is the kernel's */
      struct pi_range stretch = take_stretch(&rest, own);
      size += stretch.end - stretch.start;
      if ((flags & MCL_CURRENT) && stretch.start < stretch.end)
        syscall(SYS_mlock2, stretch.start, stretch.end - stretch.start,
                flags & MCL_ONFAULT ? MLOCK_ONFAULT : 0);
    }
  }
  return size;
}

/* The kernel refuses mlockall when the whole address space is over the limit. */
static bool lock_program_alone(int flags, const struct own_ranges *own, char *maps, size_t limit) {
  if (!pi_read_small_file("/proc/self/maps", maps, MAPS_SIZE) ||
      visit_program(maps, own, 0) > limit)
    return false;
  visit_program(maps, own, flags);
  return !(flags & MCL_FUTURE) || syscall(SYS_mlockall, flags & ~MCL_CURRENT) == 0;
}

/* Whether all is locked as asked. */
static bool leave_runtime_out(int flags, bool is_locked, size_t limit) {
  struct pi_arena arena = {0};
  struct own_ranges *own = PI_NEW(&arena, struct own_ranges, 1);
  char *maps = is_locked ? NULL : pi_arena_alloc(&arena, MAPS_SIZE);
  if (own)
    find_own_ranges(own);
  for (size_t i = 0; own && is_locked && i < own->count; i++)
    syscall(SYS_munlock, own->ranges[i].start, own->ranges[i].end - own->ranges[i].start);
  if (own && maps)
    is_locked = lock_program_alone(flags, own, maps, limit);
  pi_arena_release(&arena);
  return is_locked;
}

/* Without a limit the runtime is locked too, which keeps page faults out of the probes. */
PI_REPLACEMENT int pi_program_mlockall(int flags) {
  bool is_locked = pi_kernel(PI_SYSTEM_CALL(SYS_mlockall, flags)) == 0;
  if (pi_thread_is_foreign() || (!is_locked && errno != ENOMEM))
    return is_locked ? 0 : -1;
  struct pi_guard guard;
  pi_lock(&guard);
  struct rlimit limit;
  if (getrlimit(RLIMIT_MEMLOCK, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY &&
      (!is_locked || geteuid() != 0)) {
    pi_own_memory_stays_unlocked |= (flags & MCL_FUTURE) != 0;
    is_locked = leave_runtime_out(flags, is_locked, limit.rlim_cur);
  }
  pi_unlock(&guard);
  return is_locked ? 0 : -1;
}
