/* The dynamic symbols and relocations of the executable and the shared objects in memory. Reading
 * them here, not through dlsym, takes no lock of the loader's, keeps no library from being unloaded
 * and leaves dlerror alone. */
#ifndef PAPIINSTR_RUNTIME_BASE_MODULES_H
#define PAPIINSTR_RUNTIME_BASE_MODULES_H

#include <link.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct pi_module {
  uintptr_t base;
  const Elf64_Phdr *segments;
  size_t segment_count;
  const Elf64_Dyn *dynamic;
  Elf64_Sym *symbols;
  const char *names;
  const uint16_t *versions;
  const uint32_t *gnu_hash, *hash;
  struct pi_relocations {
    const Elf64_Rela *first, *end;
  } relocations[2]; /* of data, and of calls */
};

/* getauxval, by the name that ISO C keeps from the program. */
unsigned long pi_auxiliary_value(unsigned long type) __asm__("__getauxval");

/* These call nothing, so they work before the runtime's own imports can be trusted. */
struct pi_module pi_module_at(const Elf64_Ehdr *header);
/* The default version of a symbol that the module defines, or null. */
Elf64_Sym *pi_module_symbol(const struct pi_module *module, const char *name);
bool pi_same_name(const char *a, const char *b);
/* The first module of a namespace that defines `name`, and the symbol's address; or zeros. */
struct pi_definition {
  uintptr_t base, address;
} pi_first_definition(const struct r_debug *space, const char *name);

/* The first, or null. */
const Elf64_Phdr *pi_module_segment_of_type(const struct pi_module *module, unsigned type);
/* The loaded segment that holds `address`, or null. */
const Elf64_Phdr *pi_module_segment(const struct pi_module *module, const void *address);

/* The loader's list of modules for each namespace that dlmopen made; the first follows null. */
const struct r_debug *pi_next_namespace(const struct r_debug *previous);

/* Those of the runtime's namespace in the order of loading, until `visit` returns false. */
void pi_modules_visit(bool (*visit)(const struct pi_module *module, void *context), void *context);

/* Visits each word that the loader fills with the address of a symbol. */
void pi_module_visit_imports(const struct pi_module *module,
                             void (*visit)(void **word, const Elf64_Sym *symbol, void *context),
                             void *context);

/* Opens the part of the module around `address` for writing, or gives it back its protection. */
bool pi_module_unprotect(const struct pi_module *module, const void *address, bool for_writing);
/* Does both around one store. */
bool pi_module_store(const struct pi_module *module, void **word, uintptr_t value);

/* Whether `symbol` is first defined by another module than the one that holds `address`. */
bool pi_defined_elsewhere(const char *symbol, const void *address);

#endif
