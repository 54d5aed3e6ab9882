#include "runtime/base/libc.h"

#include "runtime/base/kernel.h"
#include "runtime/base/machine.h"

#include <gnu/libc-version.h>

PI_SHARED const Elf64_Ehdr own_header __asm__("__ehdr_start");

static struct pi_module libc;
static bool is_a_copy;

struct pi_module pi_own_module(void) {
  return pi_module_at(&own_header);
}

/* Without dl_iterate_phdr, which sanitizers and unwinders wrap: the C library is the module that
 * starts nearest below one of its functions. */
static bool find_libc(void) {
  uintptr_t inside = (uintptr_t)gnu_get_libc_version, base = 0;
  for (const struct r_debug *space = NULL; (space = pi_next_namespace(space));)
    for (const struct link_map *map = space->r_map; map; map = map->l_next)
      if (map->l_addr > base && map->l_addr <= inside && inside < (uintptr_t)map->l_ld) {
        base = map->l_addr;
        is_a_copy = space != &_r_debug;
      }
  if (base)
    libc = pi_module_at((const Elf64_Ehdr *)base);
  return base && pi_module_symbol(&libc, "__libc_start_main");
}

/* The C library allocates through the program's allocator, so its blocks must go back there. */
static bool is_allocator(const char *name) {
  static const char *const names[] = {"malloc", "calloc", "realloc", "free"};
  for (size_t i = 0; i < sizeof names / sizeof *names; i++)
    if (pi_same_name(name, names[i]))
      return true;
  return false;
}

static void bind_import(void **word, const Elf64_Sym *import, void *context) {
  const struct pi_module *own = context;
  const char *name = own->names + import->st_name;
  if (pi_module_segment(&libc, *word) || is_allocator(name))
    return;
  const Elf64_Sym *symbol = pi_module_symbol(&libc, name);
  unsigned type = symbol ? ELF64_ST_TYPE(symbol->st_info) : STT_NOTYPE;
  if (type != STT_FUNC && type != STT_GNU_IFUNC)
    return;
  uintptr_t address = libc.base + symbol->st_value;
  if (type == STT_GNU_IFUNC)
    address = ((uintptr_t(*)(unsigned long))address)(pi_auxiliary_value(AT_HWCAP));
  pi_module_store(own, word, address);
}

bool pi_libc_is_a_copy(void) {
  return is_a_copy;
}

const struct pi_module *pi_libc_bind(void) {
  if (!find_libc())
    return NULL;
  struct pi_module own = pi_own_module();
  if (!PI_SANITIZED)
    pi_module_visit_imports(&own, bind_import, &own);
  return &libc;
}
