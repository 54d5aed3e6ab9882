/* The private heap for the time in which the runtime is loaded. This is no part of the runtime: the
 * plugin puts its machine code into each module, as data, and a unit's constructor runs a copy that
 * outlives the module. early_heap.ld has the layout. */
#include "runtime/base/private_heap.h"

#include <sys/mman.h>

static const struct r_debug *loader;
static void *loading_thread;

/* For modules.c. The program may have an mprotect of its own, but hardly this name. */
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
int mprotect(void *start, size_t size, int access) {
  uintptr_t address = pi_first_definition(loader, "__mprotect").address;
  return address ? ((int (*)(void *, size_t, int))address)(start, size, access) : -1;
}

unsigned long auxiliary_value(unsigned long type) __asm__("__getauxval");
unsigned long auxiliary_value(unsigned long type) {
  return ((unsigned long (*)(unsigned long))pi_first_definition(loader, "__getauxval").address)(
      type);
}

static bool is_loading(void) {
  return __atomic_load_n(&loading_thread, __ATOMIC_RELAXED) == __builtin_thread_pointer();
}

/* The heap serves the caller until it clears the word that this returns. Null if the copy can go.
 */
__attribute__((section(".entry"), used)) static void **start(const struct r_debug *modules) {
  loader = modules;
  loading_thread = __builtin_thread_pointer();
  return pi_private_heap_start(loader, 0, is_loading) ? &loading_thread : NULL;
}
