/* A signal after each instruction, by x86's trap flag. */
#ifndef PAPIINSTR_TESTSUITE_PAPIINSTR_HAZARDS_STEPPING_H
#define PAPIINSTR_TESTSUITE_PAPIINSTR_HAZARDS_STEPPING_H

#include <signal.h>
#include <stdbool.h>
#include <string.h>
#include <ucontext.h>

#define TRAP_FLAG 0x100
#define SET_FLAGS(operation, mask)                                                                 \
  __asm__ volatile("pushf; " operation " %0, (%%rsp); popf" : : "i"(mask) : "memory")
#define START_STEPPING() SET_FLAGS("orl", TRAP_FLAG)
#define STOP_STEPPING() SET_FLAGS("andl", ~TRAP_FLAG)

/* The program's own, which run in the handler. Stepping ends when the first says so, or at a system
 * call, which may block SIGTRAP. Then comes the second. */
static __attribute__((no_instrument_function)) bool wants_another_step(void);
static __attribute__((no_instrument_function)) void after_last_step(void);

static __attribute__((no_instrument_function)) void after_step(int number, siginfo_t *info,
                                                               void *context) {
  (void)number, (void)info;
  greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
  if (wants_another_step() && memcmp((void *)registers[REG_RIP], "\x0f\x05", 2) != 0)
    return;
  registers[REG_EFL] &= ~TRAP_FLAG;
  after_last_step();
}

static void catch_steps(void) {
  sigaction(SIGTRAP, &(struct sigaction){.sa_sigaction = after_step, .sa_flags = SA_SIGINFO}, NULL);
}

#endif
