/* A member of the static runtime that is linked only where --wrap is not given. The wrappers that
 * need it cannot be called then. */

static void never_called(void) {
  __builtin_trap();
}

#define UNUSED_ORIGINAL(name)                                                                      \
  void unused_##name(void) __asm__("__real_" #name) __attribute__((alias("never_called")))

UNUSED_ORIGINAL(abort);
UNUSED_ORIGINAL(__libc_start_main);
