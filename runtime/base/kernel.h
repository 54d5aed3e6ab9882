/* The one instruction by which the runtime enters the kernel. */
#ifndef PAPIINSTR_RUNTIME_BASE_KERNEL_H
#define PAPIINSTR_RUNTIME_BASE_KERNEL_H

#include <stdarg.h>

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define PI_SANITIZED 1
#else
#define PI_SANITIZED 0
#endif

enum {
  PI_SYS_FACCESSAT2 = 439, /* which older headers lack */
  PI_SIGNAL_SET_SIZE = 8,  /* the kernel's; libc's has room to spare */
};

struct pi_system_call {
  long number, arguments[6];
};

/* As syscall(2), and whatever a seccomp filter says: for calls that are the program's own. */
long pi_kernel(const struct pi_system_call *call);

#define PI_SYSTEM_CALL(number, ...) (&(struct pi_system_call){number, {__VA_ARGS__}})

/* Declares `words` and fills it with the variadic arguments after `last`. As in libc's wrappers,
 * those that the caller left out hold what the kernel will ignore. */
#define PI_TAKE_WORDS(last, words, count)                                                          \
  long words[count];                                                                               \
  va_list rest;                                                                                    \
  va_start(rest, last);                                                                            \
  for (int word = 0; word < (count); word++)                                                       \
    (words)[word] = va_arg(rest, long);                                                            \
  va_end(rest)

#endif
