#include "runtime/base/kernel.h"

#include <errno.h>

enum {
  LARGEST_ERROR = 4095
};

long pi_kernel(const struct pi_system_call *call) {
  const long *in = call->arguments;
#if defined(__x86_64__)
  register long fourth __asm__("r10"), fifth __asm__("r8"), sixth __asm__("r9");
  long result = call->number, a = in[0], b = in[1], c = in[2], d = in[3], e = in[4], f = in[5];
  fourth = d, fifth = e, sixth = f;
  __asm__ volatile("syscall"
                   : "+a"(result)
                   : "D"(a), "S"(b), "d"(c), "r"(fourth), "r"(fifth), "r"(sixth)
                   : "rcx", "r11", "memory");
#else
  register long x0 __asm__("x0") = in[0], x1 __asm__("x1") = in[1], x2 __asm__("x2") = in[2];
  register long x3 __asm__("x3") = in[3], x4 __asm__("x4") = in[4], x5 __asm__("x5") = in[5];
  register long x8 __asm__("x8") = call->number;
  __asm__ volatile("svc 0"
                   : "+r"(x0)
                   : "r"(x1), "r"(x2), "r"(x3), "r"(x4), "r"(x5), "r"(x8)
                   : "memory");
  long result = x0;
#endif
  if (result >= 0 || result < -LARGEST_ERROR)
    return result;
  errno = (int)-result;
  return -1;
}
