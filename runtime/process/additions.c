#include "runtime/process/additions.h"

#include "runtime/base/kernel.h"
#include "runtime/base/message.h"
#include "runtime/record/thread.h"

#include <errno.h>
#include <sys/syscall.h>
#include <unistd.h>

#ifdef __aarch64__

/* The instructions without their operands, and where those are. */
static const uint32_t load = 0xf9400000, store = 0xf9000000, add_constant = 0x91000000,
                      add_register = 0x8b000000;
static const uint32_t transfer_operands = 0x003fffff, constant_operand = 0x007ffc00,
                      register_operand = 0x001f0000;

/* The kernel reads the word before it refuses the operation. */
static bool is_readable(const uint32_t *word) {
  return syscall(SYS_rt_sigprocmask, -1, word, NULL, PI_SIGNAL_SET_SIZE) != 0 && errno == EINVAL;
}

/* ldr sum, [base, offset]; add sum, sum, amount; str sum, [base, offset]. The program has such code
 * too, and may jump into the middle of it, but never with a word of ours. */
static bool is_addition(const uint32_t *code, const mcontext_t *registers) {
  uint32_t operands = code[0] & transfer_operands, sum = operands % 32, base = operands / 32 % 32;
  uint32_t in_place = sum * 32 + sum;
  if (code[0] != (load | operands) || code[2] != (store | operands) || base == 31 || base == sum ||
      ((code[1] & ~constant_operand) != (add_constant | in_place) &&
       (code[1] & ~register_operand) != (add_register | in_place)))
    return false;
  const uint64_t *word = (const uint64_t *)registers->regs[base] + operands / (32 * 32);
  return pi_arena_holds(&pi_self->inline_arena, word) ||
         (!pi_self->busy && pi_arena_holds(&pi_self->arena, word)); /* a cached path */
}

void pi_restart_addition(ucontext_t *context) {
  const uint32_t *next = (const uint32_t *)context->uc_mcontext.pc;
  for (const uint32_t *first = next - 2; first < next; first++)
    if (is_readable(first) && is_readable(first + 1) && is_addition(first, &context->uc_mcontext))
      context->uc_mcontext.pc = (uintptr_t)first;
}

static bool is_at_system_call(const mcontext_t *registers) {
  const uint32_t *last = (const uint32_t *)registers->pc - 1, svc = 0xd4000001;
  return is_readable(last) && (last[0] == svc || last[1] == svc);
}

#else

void pi_restart_addition(ucontext_t *context) {
  (void)context;
}

/* The instruction leaves its end in rcx. The kernel goes back to it if the call is to be repeated.
 */
static bool is_at_system_call(const mcontext_t *registers) {
  greg_t distance = registers->gregs[REG_RCX] - registers->gregs[REG_RIP];
  return distance == 0 || distance == 2;
}

#endif

void pi_note_unfinished_loop(const ucontext_t *context) {
  if (pi_self->inline_counters && !is_at_system_call(&context->uc_mcontext))
    pi_note(
        "if the signal came inside a loop that makes no call but inlined ones, the counts of that "
        "last run of the loop are missing");
}
