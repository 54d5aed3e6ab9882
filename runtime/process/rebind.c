#include "runtime/process/rebind.h"

#include "runtime/base/libc.h"

#include <sys/syscall.h>
#include <unistd.h>

struct rebinding {
  const struct pi_module *libc, *module;
  struct pi_replacement *table;
  uintptr_t lowest, highest; /* of the originals */
  bool failed;
};

static void store(struct rebinding *rebinding, void **word, uintptr_t value) {
  rebinding->failed |= !pi_module_store(rebinding->module, word, value);
}

/* A sanitizer has opinions about the words that the loader fills. */
#define READS_ANY_WORD __attribute__((no_sanitize("address", "thread")))

READS_ANY_WORD static void rebind_word(struct rebinding *rebinding, void **word) {
  uintptr_t value = (uintptr_t)*word;
  if (value < rebinding->lowest || value > rebinding->highest)
    return;
  for (const struct pi_replacement *entry = rebinding->table; entry->name; entry++) {
    if (entry->original == value) {
      store(rebinding, word, (uintptr_t)entry->function);
      return;
    }
  }
}

static void rebind_import(void **word, const Elf64_Sym *symbol, void *context) {
  (void)symbol;
  rebind_word(context, word);
}

READS_ANY_WORD static void keep_own_import(void **word, const Elf64_Sym *symbol, void *context) {
  struct rebinding *rebinding = context;
  if (pi_module_segment(rebinding->libc, *word))
    return;
  const char *name = rebinding->module->names + symbol->st_name;
  for (const struct pi_replacement *entry = rebinding->table; entry->name; entry++)
    if (pi_same_name(entry->name, name) && entry->original != (uintptr_t)*word)
      store(rebinding, word, entry->original);
}

static bool is_interposer(const struct rebinding *rebinding) {
  for (const struct pi_replacement *entry = rebinding->table; entry->name; entry++)
    if (pi_module_symbol(rebinding->module, entry->name))
      return true;
  return false;
}

/* A sanitizer's variables take megabytes, but few of their pages have ever been written. */
static void rebind_used_pages(struct rebinding *rebinding, uintptr_t start, uintptr_t end) {
  uintptr_t page_size = pi_auxiliary_value(AT_PAGESZ);
  unsigned char used[1024];
  for (uintptr_t page = start & -page_size, index = 0; page < end; page += page_size, index++) {
    uintptr_t left = end - page, most = sizeof used * page_size;
    if (index % sizeof used == 0 &&
        syscall(SYS_mincore, page, left < most ? left : most, used) != 0)
      return;
    if (!(used[index % sizeof used] & 1))
      continue;
    for (void **word = (void **)page; word < (void **)(page + page_size); word++)
      if ((uintptr_t)word >= start && (uintptr_t)(word + 1) <= end)
        rebind_word(rebinding, word);
  }
}

/* An interposer may have asked dlsym for the original already, and keeps it in some variable. */
static void rebind_variables(struct rebinding *rebinding) {
  const struct pi_module *module = rebinding->module;
  for (size_t i = 0; i < module->segment_count; i++) {
    const Elf64_Phdr *segment = &module->segments[i];
    uintptr_t start = module->base + segment->p_vaddr;
    if (segment->p_type == PT_LOAD && (segment->p_flags & PF_W))
      rebind_used_pages(rebinding, start, start + segment->p_memsz);
  }
}

static bool rebind_module(const struct pi_module *module, void *context) {
  struct rebinding *rebinding = context;
  rebinding->module = module;
  if (pi_module_segment(module, rebinding->table)) {
    pi_module_visit_imports(module, keep_own_import, rebinding);
  } else if (module->base != rebinding->libc->base) {
    pi_module_visit_imports(module, rebind_import, rebinding);
    if (is_interposer(rebinding))
      rebind_variables(rebinding);
  }
  return true;
}

static bool rebind_symbols(const struct pi_module *libc, const struct pi_replacement *table) {
  if (!pi_module_unprotect(libc, libc->symbols, true))
    return false;
  for (const struct pi_replacement *entry = table; entry->name; entry++)
    if (entry->original)
      pi_module_symbol(libc, entry->name)->st_value = (uintptr_t)entry->function - libc->base;
  return pi_module_unprotect(libc, libc->symbols, false);
}

bool pi_rebind(const struct pi_module *libc, struct pi_replacement *table) {
  struct rebinding rebinding = {.libc = libc, .table = table, .lowest = UINTPTR_MAX};
  for (struct pi_replacement *entry = table; entry->name; entry++) {
    const Elf64_Sym *symbol = pi_module_symbol(libc, entry->name);
    if (!symbol)
      continue;
    entry->original = libc->base + symbol->st_value;
    rebinding.lowest = entry->original < rebinding.lowest ? entry->original : rebinding.lowest;
    rebinding.highest = entry->original > rebinding.highest ? entry->original : rebinding.highest;
  }
  pi_modules_visit(rebind_module, &rebinding);
  return rebind_symbols(libc, table) && !rebinding.failed;
}
