#include "runtime/output/symbols.h"

#include "runtime/base/open.h"
#include "runtime/base/sort.h"

#include <elf.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
  LONGEST_LITERAL = 100,
  ROOM_FOR_NUMBERS = 64,
};

struct module {
  struct module *lower;
  const char *path, *name;
  uintptr_t start, base; /* where it is, and what the loader added to its addresses */
  bool has_code, was_opened;
  Elf64_Ehdr header;
  const Elf64_Phdr *segments; /* null if it cannot be read */
  struct symbol **sorted;     /* by address; null until needed */
  size_t count;
};

struct namesakes {
  struct pi_named named;
  unsigned count;
};

struct symbol {
  struct pi_entry by_address;
  uint64_t size;
  const char *name, *place;
  const struct namesakes *namesakes;
  unsigned turn; /* among those of its name and place */
};

struct pi_symbols {
  struct pi_arena *arena;
  struct module *highest;
  struct pi_table names;
};

static char *read_maps(struct pi_arena *arena) {
  for (size_t size = 1 << 16;; size *= 4) {
    char *text = pi_arena_alloc(arena, size);
    if (pi_read_small_file("/proc/self/maps", text, size) < size - 1)
      return text;
  }
}

/* A line has the range, the access, the offset, the device, the inode and the path. */
static void take_mapping(struct pi_symbols *symbols, char *line) {
  const char *path = strchr(line, '/');
  char *access = strchr(line, ' ');
  if (!path || !access)
    return;
  struct module *module = symbols->highest;
  if (!module || strcmp(module->path, path) != 0) {
    module = PI_NEW(symbols->arena, struct module, 1);
    *module = (struct module){.lower = symbols->highest,
                              .path = path,
                              .name = strrchr(path, '/') + 1,
                              .start = strtoul(line, NULL, 16)};
    symbols->highest = module;
  }
  module->has_code |= access[3] == 'x';
}

struct pi_symbols *pi_symbols_new(struct pi_arena *arena) {
  struct pi_symbols *symbols = PI_NEW(arena, struct pi_symbols, 1);
  *symbols = (struct pi_symbols){.arena = arena, .names = PI_EMPTY_TABLE};
  for (char *rest = read_maps(arena), *line; (line = strsep(&rest, "\n"));)
    take_mapping(symbols, line);
  /* The path of a program that was rebuilt meanwhile ends in " (deleted)". */
  char program[4096] = "";
  if (readlink("/proc/self/exe", program, sizeof program - 1) > 0)
    for (struct module *module = symbols->highest; module; module = module->lower)
      if (strcmp(module->path, program) == 0)
        module->path = "/proc/self/exe";
  return symbols;
}

/* Null unless the file has all of it. A zero follows. Opening a mapped device could change it. */
static void *read_part(struct pi_arena *arena, const struct module *module, uint64_t offset,
                       uint64_t size) {
  struct stat status;
  if (stat(module->path, &status) != 0 || !S_ISREG(status.st_mode) ||
      offset > (uint64_t)status.st_size || size > (uint64_t)status.st_size - offset)
    return NULL;
  char *bytes = pi_arena_alloc(arena, size + 1);
  int fd = pi_open_file(module->path, O_RDONLY);
  if (fd < 0)
    return NULL;
  uint64_t done = 0;
  if (lseek(fd, (off_t)offset, SEEK_SET) >= 0)
    for (ssize_t got; done < size && (got = read(fd, bytes + done, size - done)) > 0;)
      done += (uint64_t)got;
  close(fd);
  return done == size ? bytes : NULL;
}

static void read_segments(struct pi_arena *arena, struct module *module) {
  module->was_opened = true;
  const Elf64_Ehdr *header = read_part(arena, module, 0, sizeof *header);
  if (!header || memcmp(header->e_ident, ELFMAG, SELFMAG) != 0)
    return;
  module->header = *header;
  module->segments =
      read_part(arena, module, header->e_phoff, header->e_phnum * sizeof(Elf64_Phdr));
  for (size_t i = header->e_phnum; module->segments && i-- > 0;)
    if (module->segments[i].p_type == PT_LOAD)
      module->base = module->start - (module->segments[i].p_vaddr - module->segments[i].p_offset);
}

static const Elf64_Phdr *segment_at(const struct module *module, uint64_t offset) {
  for (size_t i = 0; module->segments && i < module->header.e_phnum; i++) {
    const Elf64_Phdr *segment = &module->segments[i];
    if (segment->p_type == PT_LOAD && offset - segment->p_vaddr < segment->p_memsz)
      return segment;
  }
  return NULL;
}

/* A stripped file has only the names that it exports and imports. */
static const Elf64_Shdr *symbol_section(const Elf64_Shdr *sections, size_t count) {
  const Elf64_Shdr *found = NULL;
  for (size_t i = 0; sections && i < count; i++)
    if (sections[i].sh_type == SHT_SYMTAB || (sections[i].sh_type == SHT_DYNSYM && !found))
      found = &sections[i];
  return found && found->sh_link < count ? found : NULL;
}

/* Of two names for one address, that with fewer underscores before it is the one that users know.
 * An imported function has an address, and no size, in a program that is not a PIE. */
static void add_symbol(struct pi_symbols *symbols, struct pi_table *table, const Elf64_Sym *entry,
                       char *name, const char *place) {
  unsigned type = ELF64_ST_TYPE(entry->st_info);
  if (!entry->st_value || !(type == STT_FUNC || (type == STT_OBJECT && entry->st_size)))
    return;
  *strchrnul(name, '@') = '\0';
  struct symbol *symbol =
      pi_table_get(table, symbols->arena, symbols, entry->st_value, sizeof *symbol);
  if (symbol->name && strspn(symbol->name, "_") <= strspn(name, "_"))
    return;
  struct namesakes *anywhere =
      pi_table_get_named(&symbols->names, symbols->arena, symbols, name, sizeof *anywhere);
  struct namesakes *here =
      pi_table_get_named(&symbols->names, symbols->arena, anywhere, place, sizeof *here);
  anywhere->count++;
  *symbol = (struct symbol){
      symbol->by_address, entry->st_size ? entry->st_size : 1, name, place, anywhere,
      ++here->count};
}

static bool is_lower(const void *one, const void *other) {
  return ((const struct pi_entry *)one)->key < ((const struct pi_entry *)other)->key;
}

/* Each source file's entry comes before those of its static names. */
static void read_symbols(struct pi_symbols *symbols, struct module *module) {
  struct pi_arena *arena = symbols->arena;
  const Elf64_Shdr *sections =
      read_part(arena, module, module->header.e_shoff, module->header.e_shnum * sizeof *sections);
  const Elf64_Shdr *list = symbol_section(sections, module->header.e_shnum);
  const Elf64_Shdr *text = list ? &sections[list->sh_link] : NULL;
  const Elf64_Sym *entries = list ? read_part(arena, module, list->sh_offset, list->sh_size) : NULL;
  char *names = entries ? read_part(arena, module, text->sh_offset, text->sh_size) : NULL;
  struct pi_table table = PI_EMPTY_TABLE;
  const char *file = "";
  for (size_t i = 0; names && i < list->sh_size / sizeof *entries; i++) {
    char *name = names + (entries[i].st_name < text->sh_size ? entries[i].st_name : 0);
    bool is_static = *file && ELF64_ST_BIND(entries[i].st_info) == STB_LOCAL;
    if (ELF64_ST_TYPE(entries[i].st_info) == STT_FILE)
      file = name;
    else if (*name)
      add_symbol(symbols, &table, &entries[i], name, is_static ? file : module->name);
  }
  module->count = table.count;
  module->sorted = (struct symbol **)pi_sorted_entries(&table, arena, is_lower);
}

static const struct symbol *symbol_at(const struct module *module, uint64_t offset) {
  size_t low = 0;
  for (size_t high = module->count; low < high;) {
    size_t middle = low + (high - low) / 2;
    if (module->sorted[middle]->by_address.key <= offset)
      low = middle + 1;
    else
      high = middle;
  }
  const struct symbol *below = low ? module->sorted[low - 1] : NULL;
  return below && offset - below->by_address.key < below->size ? below : NULL;
}

static const char *literal_at(struct pi_arena *arena, const struct module *module,
                              const Elf64_Phdr *segment, uint64_t offset) {
  const char *text = segment->p_flags & PF_W
                         ? NULL
                         : read_part(arena, module, offset - segment->p_vaddr + segment->p_offset,
                                     LONGEST_LITERAL + 1);
  if (!text || strlen(text) > LONGEST_LITERAL)
    return NULL;
  char *quoted = pi_arena_alloc(arena, strlen(text) + sizeof "\"\"");
  stpcpy(stpcpy(stpcpy(quoted, "\""), text), "\"");
  return quoted;
}

static const char *spelled(struct pi_arena *arena, const struct symbol *symbol, uint64_t offset) {
  size_t size = strlen(symbol->name) + strlen(symbol->place) + ROOM_FOR_NUMBERS;
  char *text = pi_arena_alloc(arena, size), *at = stpcpy(text, symbol->name);
  if (offset > symbol->by_address.key)
    at += snprintf(at, ROOM_FOR_NUMBERS, "+0x%lx", offset - symbol->by_address.key);
  if (symbol->namesakes && symbol->namesakes->count > 1)
    snprintf(at, size - (size_t)(at - text), symbol->turn > 1 ? " (%s #%u)" : " (%s)",
             symbol->place, symbol->turn);
  return text;
}

const char *pi_address_name(struct pi_symbols *symbols, uintptr_t address, bool is_string) {
  struct module *module = symbols->highest;
  while (module && (module->start > address || !module->has_code))
    module = module->lower;
  if (module && !module->was_opened)
    read_segments(symbols->arena, module);
  uint64_t offset = module ? address - module->base : 0;
  const Elf64_Phdr *segment = module ? segment_at(module, offset) : NULL;
  if (!segment)
    return NULL;
  if (!module->sorted)
    read_symbols(symbols, module);
  const struct symbol *symbol = symbol_at(module, offset);
  const char *literal =
      is_string && !symbol ? literal_at(symbols->arena, module, segment, offset) : NULL;
  const struct symbol whole = {.name = module->name, .place = ""};
  return literal ? literal : spelled(symbols->arena, symbol ? symbol : &whole, offset);
}
