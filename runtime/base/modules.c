#include "runtime/base/modules.h"

#include "runtime/base/machine.h"

#include <sys/mman.h>

enum {
  HIDDEN_VERSION = 0x8000,
#if defined(__x86_64__)
  CALL_WORD = R_X86_64_JUMP_SLOT,
  ADDRESS_WORD = R_X86_64_GLOB_DAT,
  DATA_WORD = R_X86_64_64,
#else
  CALL_WORD = R_AARCH64_JUMP_SLOT,
  ADDRESS_WORD = R_AARCH64_GLOB_DAT,
  DATA_WORD = R_AARCH64_ABS64,
#endif
};

const Elf64_Phdr *pi_module_segment_of_type(const struct pi_module *module, unsigned type) {
  for (size_t i = 0; i < module->segment_count; i++)
    if (module->segments[i].p_type == type)
      return &module->segments[i];
  return NULL;
}

static uintptr_t dynamic_value(const struct pi_module *module, int64_t tag) {
  for (const Elf64_Dyn *entry = module->dynamic; entry && entry->d_tag != DT_NULL; entry++)
    if (entry->d_tag == tag)
      return entry->d_un.d_val;
  return 0;
}

/* The loader adds the base to these in place, except where they are read-only, as in the vDSO. */
static void *dynamic_table(const struct pi_module *module, int64_t tag) {
  uintptr_t address = dynamic_value(module, tag);
  return (void *)(address && address < module->base ? address + module->base : address);
}

static struct pi_relocations relocations(const struct pi_module *module, int64_t tag,
                                         int64_t size_tag, size_t skipped) {
  const Elf64_Rela *table = dynamic_table(module, tag);
  size_t count = dynamic_value(module, size_tag) / sizeof *table;
  return (struct pi_relocations){table ? table + skipped : NULL, table ? table + count : NULL};
}

static void find_symbols(struct pi_module *module) {
  module->symbols = dynamic_table(module, DT_SYMTAB);
  module->names = dynamic_table(module, DT_STRTAB);
  module->versions = dynamic_table(module, DT_VERSYM);
  module->gnu_hash = dynamic_table(module, DT_GNU_HASH);
  module->hash = dynamic_table(module, DT_HASH);
}

static struct pi_module describe(uintptr_t base, const Elf64_Phdr *segments, size_t count) {
  struct pi_module module;
  module.base = base;
  module.segments = segments;
  module.segment_count = count;
  const Elf64_Phdr *dynamic = pi_module_segment_of_type(&module, PT_DYNAMIC);
  module.dynamic = dynamic ? (const Elf64_Dyn *)(base + dynamic->p_vaddr) : NULL;
  find_symbols(&module);
  /* Most of a large program's relocations name no symbol, and those come first. */
  module.relocations[0] =
      relocations(&module, DT_RELA, DT_RELASZ, dynamic_value(&module, DT_RELACOUNT));
  module.relocations[1] = relocations(&module, DT_JMPREL, DT_PLTRELSZ, 0);
  return module;
}

struct pi_module pi_module_at(const Elf64_Ehdr *header) {
  const Elf64_Phdr *segments = (const Elf64_Phdr *)((const char *)header + header->e_phoff);
  const Elf64_Phdr *first = segments;
  while (first->p_type != PT_LOAD)
    first++;
  return describe((uintptr_t)header - first->p_vaddr, segments, header->e_phnum);
}

bool pi_same_name(const char *a, const char *b) {
  for (; *a == *b; a++, b++)
    if (!*a)
      return true;
  return false;
}

static bool defines(const struct pi_module *module, uint32_t index, const char *name) {
  return module->symbols[index].st_shndx != SHN_UNDEF &&
         !(module->versions && (module->versions[index] & HIDDEN_VERSION)) &&
         pi_same_name(module->names + module->symbols[index].st_name, name);
}

static uint32_t find_by_gnu_hash(const struct pi_module *module, const char *name) {
  uint32_t hash = 5381;
  for (const char *at = name; *at; at++)
    hash = hash * 33 + (unsigned char)*at;
  const uint32_t *table = module->gnu_hash;
  const uint32_t *buckets = table + 4 + 2 * (size_t)table[2], *chain = buckets + table[0];
  for (uint32_t index = buckets[hash % table[0]]; index; index++) {
    uint32_t link = chain[index - table[1]];
    if ((link | 1) == (hash | 1) && defines(module, index, name))
      return index;
    if (link & 1)
      break;
  }
  return 0;
}

static uint32_t find_by_elf_hash(const struct pi_module *module, const char *name) {
  uint32_t hash = 0;
  for (const char *at = name; *at; at++) {
    hash = (hash << 4) + (unsigned char)*at;
    hash = (hash ^ (hash >> 24 & 0xf0)) & 0x0fffffff;
  }
  const uint32_t *buckets = module->hash + 2, *chain = buckets + module->hash[0];
  uint32_t index = buckets[hash % module->hash[0]];
  while (index && !defines(module, index, name))
    index = chain[index];
  return index;
}

Elf64_Sym *pi_module_symbol(const struct pi_module *module, const char *name) {
  uint32_t index = module->gnu_hash ? find_by_gnu_hash(module, name)
                   : module->hash   ? find_by_elf_hash(module, name)
                                    : 0;
  return index ? &module->symbols[index] : NULL;
}

struct pi_definition pi_first_definition(const struct r_debug *space, const char *name) {
  for (const struct link_map *map = space->r_map; map; map = map->l_next) {
    struct pi_module module;
    module.base = map->l_addr;
    module.dynamic = map->l_ld;
    find_symbols(&module);
    const Elf64_Sym *symbol = pi_module_symbol(&module, name);
    if (symbol)
      return (struct pi_definition){module.base, module.base + symbol->st_value};
  }
  return (struct pi_definition){0};
}

static bool holds(const struct pi_module *module, const Elf64_Phdr *segment, const void *address) {
  return (uintptr_t)address - (module->base + segment->p_vaddr) < segment->p_memsz;
}

const Elf64_Phdr *pi_module_segment(const struct pi_module *module, const void *address) {
  for (size_t i = 0; i < module->segment_count; i++)
    if (module->segments[i].p_type == PT_LOAD && holds(module, &module->segments[i], address))
      return &module->segments[i];
  return NULL;
}

const struct r_debug *pi_next_namespace(const struct r_debug *previous) {
  if (!previous)
    return &_r_debug;
  /* From version 2 on, a link follows the fields that older headers know. */
  return previous->r_version >= 2
             ? *(const struct r_debug *const *)pi_opaque((uintptr_t)(previous + 1))
             : NULL;
}

struct visitor {
  bool (*visit)(const struct pi_module *module, void *context);
  void *context;
};

static int visit_module(struct dl_phdr_info *info, size_t size, void *argument) {
  (void)size;
  const struct visitor *visitor = argument;
  struct pi_module module = describe(info->dlpi_addr, info->dlpi_phdr, info->dlpi_phnum);
  return !visitor->visit(&module, visitor->context);
}

void pi_modules_visit(bool (*visit)(const struct pi_module *module, void *context), void *context) {
  dl_iterate_phdr(visit_module, &(struct visitor){visit, context});
}

void pi_module_visit_imports(const struct pi_module *module,
                             void (*visit)(void **word, const Elf64_Sym *symbol, void *context),
                             void *context) {
  for (int kind = 0; kind < 2; kind++) {
    const struct pi_relocations *table = &module->relocations[kind];
    for (const Elf64_Rela *entry = table->first; entry != table->end; entry++) {
      unsigned type = ELF64_R_TYPE(entry->r_info);
      if ((type == CALL_WORD || type == ADDRESS_WORD || type == DATA_WORD) &&
          entry->r_offset % sizeof(void *) == 0)
        visit((void **)(module->base + entry->r_offset),
              &module->symbols[ELF64_R_SYM(entry->r_info)], context);
    }
  }
}

/* The loader protects only the whole pages of the part that is read-only after relocation. */
bool pi_module_unprotect(const struct pi_module *module, const void *address, bool for_writing) {
  uintptr_t page = -pi_auxiliary_value(AT_PAGESZ);
  const Elf64_Phdr *relro = pi_module_segment_of_type(module, PT_GNU_RELRO);
  bool in_relro = relro && holds(module, relro, address) &&
                  (uintptr_t)address < ((module->base + relro->p_vaddr + relro->p_memsz) & page);
  const Elf64_Phdr *segment = in_relro ? relro : pi_module_segment(module, address);
  if (!in_relro && (segment->p_flags & PF_W))
    return true;
  uintptr_t start = module->base + segment->p_vaddr, end = start + segment->p_memsz;
  int access =
      PROT_READ | (for_writing ? PROT_WRITE : 0) | (segment->p_flags & PF_X ? PROT_EXEC : 0);
  return mprotect((void *)(start & page), (in_relro ? end & page : end) - (start & page), access) ==
         0;
}

bool pi_module_store(const struct pi_module *module, void **word, uintptr_t value) {
  if (!pi_module_unprotect(module, word, true))
    return false;
  __atomic_store_n(word, (void *)value, __ATOMIC_RELAXED);
  return pi_module_unprotect(module, word, false);
}

struct search {
  const char *symbol;
  const void *address;
  bool elsewhere;
};

static bool try_module(const struct pi_module *module, void *context) {
  struct search *search = context;
  if (!pi_module_symbol(module, search->symbol))
    return true;
  search->elsewhere = !pi_module_segment(module, search->address);
  return false;
}

bool pi_defined_elsewhere(const char *symbol, const void *address) {
  struct search search = {symbol, address, false};
  pi_modules_visit(try_module, &search);
  return search.elsewhere;
}
