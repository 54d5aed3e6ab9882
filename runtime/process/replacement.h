/* pi_program_NAME is what the program gets when it calls the C library's NAME. The shared runtime
 * sees to that by rebinding. The static one is given the name itself (mk/runtime.mk), weakly, so
 * that the linker takes it before the C library's and after the program's own. */
#ifndef PAPIINSTR_RUNTIME_PROCESS_REPLACEMENT_H
#define PAPIINSTR_RUNTIME_PROCESS_REPLACEMENT_H

#define PI_REPLACEMENT __attribute__((weak, visibility("default")))
#define PI_SAME_AS(name) __attribute__((weak, visibility("default"), alias(#name)))

/* A replacement that has to call the original cannot take its name. For those, a static program
 * is linked with --wrap, and pi_real_NAME is the original. */
#define PI_WRAPPED(type, name, parameters)                                                         \
  __attribute__((visibility("default"))) type pi_wrap_##name parameters __asm__("__wrap_" #name);  \
  type pi_real_##name parameters __asm__("__real_" #name)

#endif
