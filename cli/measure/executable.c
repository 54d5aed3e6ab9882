#include "cli/measure/executable.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <string.h>
#include <unistd.h>

const char *executable_open(struct executable *executable, const char *path) {
  *executable = (struct executable){.fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK)};
  if (executable->fd < 0)
    return strerror(errno);
  elf_version(EV_CURRENT);
  executable->elf = elf_begin(executable->fd, ELF_C_READ_MMAP, NULL);
  return elf_kind(executable->elf) == ELF_K_ELF ? NULL : "it is not an ELF file";
}

void executable_close(struct executable *executable) {
  elf_end(executable->elf);
  if (executable->fd >= 0)
    close(executable->fd);
}

bool executable_section(const struct executable *executable, const char *name, GElf_Shdr *header) {
  Elf *elf = executable->elf;
  size_t names;
  if (elf_getshdrstrndx(elf, &names) != 0)
    return false;
  for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));)
    if (gelf_getshdr(section, header) &&
        g_strcmp0(elf_strptr(elf, names, header->sh_name), name) == 0)
      return true;
  return false;
}
