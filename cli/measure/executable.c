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

static Elf_Scn *find_section(Elf *elf, const char *name, GElf_Shdr *header) {
  size_t names;
  if (elf_getshdrstrndx(elf, &names) != 0)
    return NULL;
  for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));)
    if (gelf_getshdr(section, header) &&
        g_strcmp0(elf_strptr(elf, names, header->sh_name), name) == 0)
      return section;
  return NULL;
}

bool executable_section(const struct executable *executable, const char *name, GElf_Shdr *header) {
  return find_section(executable->elf, name, header) != NULL;
}

static bool has_symbol(Elf *elf, const char *table, const char *prefix) {
  GElf_Shdr header;
  Elf_Scn *section = find_section(elf, table, &header);
  Elf_Data *symbols = section ? elf_getdata(section, NULL) : NULL;
  GElf_Sym symbol;
  for (int i = 0; symbols && gelf_getsym(symbols, i, &symbol); i++) {
    const char *name = elf_strptr(elf, header.sh_link, symbol.st_name);
    if (name && g_str_has_prefix(name, prefix))
      return true;
  }
  return false;
}

/* The static runtime brings start_caliper along whether it is called or not. In a program that
 * the plugin has instrumented, its presence therefore says nothing. */
bool executable_has_caliper(const struct executable *executable) {
  Elf *elf = executable->elf;
  return has_symbol(elf, ".dynsym", "start_caliper") ||
         (has_symbol(elf, ".symtab", "start_caliper") &&
          !has_symbol(elf, ".symtab", "papiinstr.unit"));
}
