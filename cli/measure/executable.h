/* What an ELF file says about itself. */
#ifndef PAPIINSTR_CLI_MEASURE_EXECUTABLE_H
#define PAPIINSTR_CLI_MEASURE_EXECUTABLE_H

#include <gelf.h>
#include <stdbool.h>

struct executable {
  int fd;
  Elf *elf;
};

/* Returns null, or why the file cannot be read as ELF. Close it either way. */
const char *executable_open(struct executable *executable, const char *path);
void executable_close(struct executable *executable);

bool executable_section(const struct executable *executable, const char *name, GElf_Shdr *header);

#endif
