#include "runtime/simulation/layout.h"

#include "runtime/base/modules.h"
#include "common/simulation_abi.h"

#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

enum area {
  EXECUTABLE,
  HEAP,
  MAPPINGS,
  STACK,
};

enum {
  PAGE = 4096,
  HUGE_PAGE = 2 << 20,
  MOST_GAPS = 16,         /* of one size */
  STACK_ROOM = 120 << 20, /* the kernel keeps other mappings 128 MiB away at the least */
};

struct pi_layout pi_layout;

/* The anchor comes to lie in the middle of a range that is the area's alone. */
static void set_area(enum area area, uintptr_t start, uintptr_t anchor, uintptr_t unit) {
  pi_layout.starts[area] = start;
  pi_layout.shifts[area] = ((2 * (uint64_t)area + 1) << 58) - anchor / unit * unit;
}

static bool find_executable(const struct pi_module *module, void *end) {
  for (const Elf64_Phdr *part = module->segments; part < module->segments + module->segment_count;
       part++)
    if (part->p_type == PT_LOAD)
      *(uintptr_t *)end = module->base + part->p_vaddr + part->p_memsz;
  return false;
}

static char *reserve(size_t size) {
  return mmap(NULL, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
}

/* The kernel aligns large mappings, libraries too, and puts later ones into the gaps of random size
 * that this leaves. With those filled, all go below one aligned address, which is returned. */
static uintptr_t fill_gaps(void) {
  char *edge = reserve(2 * HUGE_PAGE + PAGE);
  if (edge == MAP_FAILED)
    return (uintptr_t)&pi_layout;
  size_t excess = -(uintptr_t)edge % HUGE_PAGE;
  munmap(edge, excess);
  edge += excess;
  for (size_t size = HUGE_PAGE / 2; size >= PAGE; size /= 2) {
    char *filler = reserve(size);
    for (int gaps = 0; filler != MAP_FAILED && filler > edge && gaps < MOST_GAPS; gaps++)
      filler = reserve(size);
    munmap(filler, size);
  }
  return (uintptr_t)edge;
}

void pi_layout_start(void) {
  uintptr_t end = 0, heap = (uintptr_t)syscall(SYS_brk, 0), other = fill_gaps();
  pi_modules_visit(find_executable, &end);
  if (end > other) /* as under Valgrind, or in a static program that can be moved */
    end = 0;
  set_area(EXECUTABLE, 0, end, PAGE);
  set_area(HEAP, (end + PAGE - 1) / PAGE * PAGE, heap, PAGE);
  set_area(MAPPINGS, heap < other ? heap + (other - heap) / 2 : pi_layout.starts[HEAP], other,
           PAGE);
  set_area(STACK, UINTPTR_MAX, 0, PAGE);
}

void pi_layout_set_stack(const void *main_frame) {
  uintptr_t frame = (uintptr_t)main_frame;
  if (pi_layout.starts[STACK] == UINTPTR_MAX && frame - STACK_ROOM > pi_layout.starts[MAPPINGS])
    set_area(STACK, frame - STACK_ROOM, frame, PI_GRANULE);
}
