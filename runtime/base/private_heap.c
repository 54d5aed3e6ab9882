#include "runtime/base/private_heap.h"

enum {
  HEAP_SIZE = 64 << 10, /* loading PAPI takes about a quarter */
  HEADER = 16,          /* before each block: its size */
};

/* Those that take blocks back are put in place first. */
enum role {
  FREE,
  REALLOC,
  MALLOC,
  CALLOC,
  ROLES
};

static const char names[ROLES][sizeof "realloc"] = {"free", "realloc", "malloc", "calloc"};

static uintptr_t next[ROLES];
static bool (*wanted)(void);
static size_t used;
static _Alignas(HEADER) char heap[HEAP_SIZE];

static bool is_ours(const void *block) {
  return (uintptr_t)block - (uintptr_t)heap < sizeof heap;
}

static bool serves(void) {
  bool (*is_wanted)(void) = __atomic_load_n(&wanted, __ATOMIC_ACQUIRE);
  return is_wanted && is_wanted();
}

/* No block is used twice, so each is zero. */
static void *take(size_t size) {
  if (size >= sizeof heap || !serves())
    return NULL;
  size_t room = (size / HEADER + 2) * HEADER;
  size_t start = __atomic_fetch_add(&used, room, __ATOMIC_RELAXED);
  if (start + room > sizeof heap)
    return NULL;
  *(size_t *)(heap + start) = size;
  return heap + start + HEADER;
}

/* These pass on by tail calls: leak checkers ask who called. */
static void *own_malloc(size_t size) {
  void *block = take(size);
  return block ? block : ((void *(*)(size_t))next[MALLOC])(size);
}

static void *own_calloc(size_t count, size_t size) {
  void *block = count < sizeof heap && size < sizeof heap ? take(count * size) : NULL;
  return block ? block : ((void *(*)(size_t, size_t))next[CALLOC])(count, size);
}

static void own_free(void *block) {
  if (block ? !is_ours(block) : !serves())
    ((void (*)(void *))next[FREE])(block);
}

static void *own_realloc(void *old, size_t size) {
  if (old ? !is_ours(old) : !serves())
    return ((void *(*)(void *, size_t))next[REALLOC])(old, size);
  char *block = own_malloc(size);
  size_t old_size = old ? *(size_t *)((char *)old - HEADER) : 0;
  for (size_t i = 0; block && i < size && i < old_size; i++)
    block[i] = ((volatile char *)old)[i];
  return block;
}

static uintptr_t own_function(enum role role) {
  return role == FREE      ? (uintptr_t)own_free
         : role == REALLOC ? (uintptr_t)own_realloc
         : role == MALLOC  ? (uintptr_t)own_malloc
                           : (uintptr_t)own_calloc;
}

struct imports {
  const struct pi_module *module;
  enum role role;
  uintptr_t value;
  bool failed;
};

static bool has_role(const struct imports *imports, const Elf64_Sym *symbol) {
  return pi_same_name(imports->module->names + symbol->st_name, names[imports->role]);
}

static void read_import(void **word, const Elf64_Sym *symbol, void *context) {
  struct imports *imports = context;
  if (has_role(imports, symbol))
    imports->value = (uintptr_t)*word;
}

static void change_import(void **word, const Elf64_Sym *symbol, void *context) {
  struct imports *imports = context;
  if (has_role(imports, symbol))
    imports->failed |= !pi_module_store(imports->module, word, own_function(imports->role));
}

static bool change_imports(uintptr_t base, enum role role) {
  struct pi_module module = pi_module_at((const Elf64_Ehdr *)base);
  struct imports imports = {&module, role, 0, false};
  pi_module_visit_imports(&module, change_import, &imports);
  return !imports.failed;
}

/* The loader keeps its pointers in variables without a symbol. Null unless just one has `value`. */
static void **find_pointer(const struct pi_module *loader, uintptr_t value) {
  const Elf64_Phdr *segment = pi_module_segment_of_type(loader, PT_GNU_RELRO);
  void **found = NULL;
  for (size_t i = 0; value && segment && i < segment->p_memsz / sizeof(void *); i++) {
    void **word = (void **)(loader->base + segment->p_vaddr) + i;
    if ((uintptr_t)*word == value && found)
      return NULL;
    if ((uintptr_t)*word == value)
      found = word;
  }
  return found;
}

/* The early copy has left its own function in both modules. */
static void **find_early_pointer(const struct pi_module *loader, uintptr_t libc, enum role role) {
  struct pi_module module = pi_module_at((const Elf64_Ehdr *)libc);
  struct imports imports = {&module, role, 0, false};
  pi_module_visit_imports(&module, read_import, &imports);
  return find_pointer(loader, imports.value);
}

/* In a namespace of dlmopen's, the runtime has an allocator that the loader does not use. */
static bool is_listed(const struct r_debug *loader, uintptr_t base) {
  const struct link_map *map = loader->r_map;
  while (map && map->l_addr != base)
    map = map->l_next;
  return base && map;
}

bool pi_private_heap_start(const struct r_debug *loader, uintptr_t runtime,
                           bool (*is_wanted)(void)) {
  uintptr_t libc = pi_first_definition(loader, "gnu_get_libc_version").base;
  if (!libc || pi_first_definition(loader, names[MALLOC]).base == libc)
    return false;
  struct pi_module module = pi_module_at((const Elf64_Ehdr *)loader->r_ldbase);
  void **pointers[ROLES];
  for (enum role role = 0; role < ROLES; role++) {
    pointers[role] = find_pointer(&module, pi_first_definition(loader, names[role]).address);
    if (!pointers[role] && !(runtime && (pointers[role] = find_early_pointer(&module, libc, role))))
      return false;
    next[role] = (uintptr_t)*pointers[role];
  }
  for (enum role role = 0; role < ROLES; role++)
    if (!pi_module_store(&module, pointers[role], own_function(role)) ||
        !change_imports(libc, role) ||
        (is_listed(loader, runtime) && !change_imports(runtime, role)))
      return true;
  __atomic_store_n(&wanted, is_wanted, __ATOMIC_RELEASE);
  return true;
}
