#include "runtime/simulation/layout.h"

#include "runtime/base/modules.h"
#include "common/simulation_abi.h"

#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
  PAGE = 4096,
  HUGE_PAGE = 2 << 20,
  MOST_LIBRARIES = 512,
  MOST_GAPS = 16,         /* of one size */
  STACK_ROOM = 120 << 20, /* the kernel keeps other mappings 128 MiB away at the least */
};

/* NOLINTNEXTLINE(bugprone-reserved-identifier): glibc's, where the main thread's frames begin */
extern void *__libc_stack_end;

struct pi_layout pi_layout;

static struct library {
  uintptr_t start, size;
  uint64_t shift;
} libraries[MOST_LIBRARIES];
static unsigned library_count;

/* The anchor comes to lie in the middle of a range that is the area's alone. */
static uint64_t shift_for(enum pi_area area, uintptr_t anchor, uintptr_t unit) {
  return ((2 * (uint64_t)area + 1) << 58) - anchor / unit * unit;
}

static void set_area(enum pi_area area, uintptr_t start, uintptr_t anchor, uintptr_t unit) {
  pi_layout.starts[area] = start;
  pi_layout.shifts[area] = shift_for(area, anchor, unit);
}

/* The executable comes first. The libraries come to lie one after the other, far from the anchor of
 * their area. */
static bool add_module(const struct pi_module *module, void *executable_end) {
  static uint64_t place = UINT64_C(1) << 56;
  uintptr_t start = UINTPTR_MAX, end = 0;
  for (const Elf64_Phdr *part = module->segments; part < module->segments + module->segment_count;
       part++) {
    if (part->p_type != PT_LOAD)
      continue;
    end = (module->base + part->p_vaddr + part->p_memsz + PAGE - 1) / PAGE * PAGE;
    start = start == UINTPTR_MAX ? (module->base + part->p_vaddr) / PAGE * PAGE : start;
  }
  if (!*(uintptr_t *)executable_end)
    *(uintptr_t *)executable_end = end;
  libraries[library_count++] =
      (struct library){start, end - start, shift_for(PI_LIBRARIES, start, PAGE) + place};
  place += end - start;
  return library_count < MOST_LIBRARIES;
}

uint64_t pi_library_shift(uintptr_t address) {
  for (const struct library *library = libraries; library < libraries + library_count; library++)
    if (address - library->start < library->size)
      return library->shift;
  return pi_layout.shifts[PI_LIBRARIES];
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
  pi_modules_visit(add_module, &end);
  if (end > other) /* as under Valgrind, or in a static program that can be moved */
    end = 0;
  set_area(PI_EXECUTABLE, 0, end, PAGE);
  set_area(PI_HEAP, end, heap, PAGE);
  set_area(PI_MAPPINGS, heap < other ? heap + (other - heap) / 2 : end, other, PAGE);
  set_area(PI_LIBRARIES, other, (uintptr_t)__builtin_thread_pointer(), PAGE);
  uintptr_t stack = (uintptr_t)__libc_stack_end;
  set_area(PI_STACK, stack - STACK_ROOM > other ? stack - STACK_ROOM : UINTPTR_MAX, stack,
           PI_GRANULE);
}

void pi_layout_set_stack(const void *main_frame) {
  uintptr_t frame = (uintptr_t)main_frame;
  static bool is_set;
  if (!is_set && frame > pi_layout.starts[PI_STACK])
    set_area(PI_STACK, pi_layout.starts[PI_STACK], frame, PI_GRANULE);
  is_set = true;
}
