/* glibc's start-up crashes in a -static-pie program that has a run path. pkg-config gives one for
 * the shared runtime under a private prefix, and cannot leave it out for the static one. So
 * papiinstr.pc has this called first, which takes it away. */
#include "runtime/base/machine.h"

#include <elf.h>

#ifdef PI_STATIC_RUNTIME

PI_SHARED const Elf64_Ehdr own_header __asm__("__ehdr_start");
__attribute__((weak)) void relocate(void) __asm__("__real__dl_relocate_static_pie");
PI_EXPORT void before_relocation(void) __asm__("__wrap__dl_relocate_static_pie");

/* No address in memory is valid yet. */
void before_relocation(void) {
  char *base = (char *)pi_opaque((uintptr_t)&own_header);
  const Elf64_Phdr *segments = (const Elf64_Phdr *)(base + own_header.e_phoff);
  for (unsigned i = 0; own_header.e_type == ET_DYN && i < own_header.e_phnum; i++) {
    if (segments[i].p_type != PT_DYNAMIC)
      continue;
    for (Elf64_Dyn *entry = (Elf64_Dyn *)(base + segments[i].p_vaddr); entry->d_tag; entry++)
      if (entry->d_tag == DT_RUNPATH || entry->d_tag == DT_RPATH)
        entry->d_tag = DT_CHECKSUM; /* which nothing reads */
  }
  relocate();
}

#endif
