#include "runtime/base/foreign_threads.h"

#include "common/arena.h"
#include "runtime/base/modules.h"

#if defined(__x86_64__)
#include <asm/hwcap2.h>
#endif

/* Never freed, since probes read the list without the lock. */
static const struct foreign {
  const struct foreign *older;
  uintptr_t thread_pointer;
} * newest;
static struct pi_arena arena;

#if defined(__x86_64__)

static bool can_read_base;

static void prepare(void) {
  can_read_base = pi_auxiliary_value(AT_HWCAP2) & HWCAP2_FSGSBASE;
}

/* The compiler reads it from the thread's memory, where the ABI wants it but a program may not have
 * put it. Before Linux 5.9 the only other way is a system call, which a filter may kill for. */
static uintptr_t own_thread_pointer(void) {
  if (!can_read_base)
    return (uintptr_t)__builtin_thread_pointer();
  uintptr_t base;
  __asm__ volatile("rdfsbase %0" : "=r"(base));
  return base;
}

#else

static void prepare(void) {}

static uintptr_t own_thread_pointer(void) {
  return (uintptr_t)__builtin_thread_pointer();
}

#endif

static bool is_listed(uintptr_t thread_pointer) {
  const struct foreign *thread = __atomic_load_n(&newest, __ATOMIC_ACQUIRE);
  while (thread && thread->thread_pointer != thread_pointer)
    thread = thread->older;
  return thread;
}

bool pi_expect_foreign_thread(uintptr_t thread_pointer) {
  if (is_listed(thread_pointer))
    return true;
  if (!newest)
    prepare();
  struct foreign *added = PI_NEW(&arena, struct foreign, 1);
  if (!added)
    return false;
  *added = (struct foreign){newest, thread_pointer};
  __atomic_store_n(&newest, added, __ATOMIC_RELEASE);
  return true;
}

bool pi_foreign_threads_are_expected(void) {
  return __atomic_load_n(&newest, __ATOMIC_ACQUIRE);
}

bool pi_thread_is_foreign(void) {
  return pi_foreign_threads_are_expected() && is_listed(own_thread_pointer());
}
