/* glibc's start-up crashes in a -static-pie program that has a run path. pkg-config gives one for
 * the shared runtime under a private prefix, and cannot leave it out for the static one. So
 * papiinstr.pc has this called first, which takes it away. */
#include "runtime/process/static_pie.h"

#include "runtime/base/machine.h"

#include <elf.h>
#include <stddef.h>

#ifdef PI_STATIC_RUNTIME

PI_SHARED const Elf64_Ehdr own_header __asm__("__ehdr_start");

/* Null unless the program relocates itself. No address in its memory is valid yet. */
static Elf64_Dyn *dynamic_section(void) {
  char *base = (char *)pi_opaque((uintptr_t)&own_header);
  const Elf64_Phdr *segments = (const Elf64_Phdr *)(base + own_header.e_phoff);
  Elf64_Dyn *section = NULL;
  for (unsigned i = 0; own_header.e_type == ET_DYN && i < own_header.e_phnum; i++) {
    if (segments[i].p_type == PT_INTERP)
      return NULL;
    if (segments[i].p_type == PT_DYNAMIC)
      section = (Elf64_Dyn *)(base + segments[i].p_vaddr);
  }
  return section;
}

int pi_wrap___libc_start_main(void *main, int count, char **arguments, void *start, void *stop,
                              void *stop_loader, void *stack_end) {
  for (Elf64_Dyn *entry = dynamic_section(); entry && entry->d_tag != DT_NULL; entry++)
    if (entry->d_tag == DT_RUNPATH || entry->d_tag == DT_RPATH)
      entry->d_tag = DT_CHECKSUM; /* which nothing reads */
  return pi_real___libc_start_main(main, count, arguments, start, stop, stop_loader, stack_end);
}

#endif
