#include "runtime/process/signal_frame.h"

#include "runtime/base/kernel.h"

#include <errno.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

enum {
  ENTRY_SIZE = 16,
  FRAME_ALIGNMENT = 64, /* of the saved vector registers */
  SMALLEST_PAGE = 4096,
};

struct pi_onward (*pi_signal_receiver)(const struct pi_delivery *delivery);

PI_SHARED const char pi_signal_entries[];

/* Each entry loads its index. Their common tail pushes a pi_delivery, calls the receiver, and takes
 * the stack pointer and the arguments along if the frame was moved. */
__asm__(".pushsection .text\n"
        ".balign 16\n"
        ".globl pi_signal_entries\n"
        ".hidden pi_signal_entries\n"
        ".type pi_signal_entries, %function\n"
        "pi_signal_entries:\n"
        ".cfi_startproc\n"
        ".set .Lindex, 0\n"
        ".rept 256\n"
#if defined(__x86_64__)
        "endbr64; mov $.Lindex, %ecx; jmp 1f\n"
#else
        "hint 34; mov x3, .Lindex; b 1f\n"
#endif
        ".balign 16\n"
        ".set .Lindex, .Lindex + 1\n"
        ".endr\n"
        "1:\n"
#if defined(__x86_64__)
        "push %rsp; push %rcx; push %rdx; push %rsi; push %rdi\n"
        ".cfi_adjust_cfa_offset 40\n"
        "mov %rsp, %rdi; call *pi_signal_receiver(%rip)\n"
        "mov %rax, %r11; mov %rdx, %r10\n"
        "pop %rdi; pop %rsi; pop %rdx; pop %rcx; pop %rax\n"
        ".cfi_adjust_cfa_offset -40\n"
        "add %r10, %rsi; add %r10, %rdx; add %r10, %rsp\n"
        "xor %eax, %eax; test %r11, %r11; jz 2f; jmp *%r11\n"
#else
        "mov x4, sp; stp x29, x30, [sp, -64]!\n"
        ".cfi_adjust_cfa_offset 64; .cfi_rel_offset x29, 0; .cfi_rel_offset x30, 8\n"
        "stp x0, x1, [sp, 16]; stp x2, x3, [sp, 32]; str x4, [sp, 48]\n"
        "adrp x16, pi_signal_receiver; ldr x16, [x16, :lo12:pi_signal_receiver]\n"
        "add x0, sp, 16; blr x16\n"
        "mov x16, x0; mov x17, x1\n"
        "ldp x0, x1, [sp, 16]; ldp x2, x3, [sp, 32]; ldp x29, x30, [sp], 64\n"
        ".cfi_adjust_cfa_offset -64; .cfi_restore x29; .cfi_restore x30\n"
        "add x1, x1, x17; add x2, x2, x17; add x29, x29, x17; add sp, sp, x17\n"
        "cbz x16, 2f; br x16\n"
#endif
        "2: ret\n"
        ".cfi_endproc\n"
        ".size pi_signal_entries, . - pi_signal_entries\n"
        ".popsection");

_Static_assert(PI_SIGNAL_ENTRIES == 256, "as many as are assembled");

sighandler_t pi_signal_entry(unsigned index) {
  return (sighandler_t)(uintptr_t)(pi_signal_entries + (size_t)index * ENTRY_SIZE);
}

unsigned pi_signal_entry_index(sighandler_t handler) {
  uintptr_t index = ((uintptr_t)handler - (uintptr_t)pi_signal_entries) / ENTRY_SIZE;
  return index < PI_SIGNAL_ENTRIES ? (unsigned)index : PI_SIGNAL_ENTRIES;
}

#if defined(__x86_64__)

bool pi_signal_frame_is_the_kernels(const struct pi_delivery *delivery) {
  return delivery->stack + sizeof(void *) == (char *)delivery->context;
}

static uintptr_t first_free_byte(const ucontext_t *context) {
  enum {
    RED_ZONE = 128
  };
  return (uintptr_t)context->uc_mcontext.gregs[REG_RSP] - RED_ZONE;
}

static void move_inner_pointers(ucontext_t *context, intptr_t distance) {
  if (context->uc_mcontext.fpregs)
    context->uc_mcontext.fpregs = (void *)((char *)context->uc_mcontext.fpregs + distance);
}

#else

bool pi_signal_frame_is_the_kernels(const struct pi_delivery *delivery) {
  return delivery->stack == (char *)delivery->info;
}

static uintptr_t first_free_byte(const ucontext_t *context) {
  return context->uc_mcontext.sp;
}

/* Wide vector registers lie beyond the context, which has a record that points to them. */
static void move_inner_pointers(ucontext_t *context, intptr_t distance) {
  struct _aarch64_ctx *record = (void *)context->uc_mcontext.__reserved;
  while (record->magic && record->magic != EXTRA_MAGIC)
    record = (void *)((char *)record + record->size);
  if (record->magic)
    ((struct extra_context *)record)->datap += (uint64_t)distance;
}

#endif

static bool is_on(const stack_t *stack, uintptr_t address) {
  return address - (uintptr_t)stack->ss_sp <= stack->ss_size;
}

bool pi_signal_frame_is_switched(const struct pi_delivery *delivery) {
  const ucontext_t *context = delivery->context;
  return pi_signal_frame_is_the_kernels(delivery) &&
         is_on(&context->uc_stack, (uintptr_t)delivery->stack) &&
         !is_on(&context->uc_stack, first_free_byte(context));
}

uintptr_t pi_signal_frame_origin(const struct pi_delivery *delivery) {
  return first_free_byte(delivery->context);
}

static char *end_of(const struct pi_delivery *delivery) {
  return (char *)delivery->context->uc_stack.ss_sp + delivery->context->uc_stack.ss_size;
}

static intptr_t distance_of(const struct pi_delivery *delivery) {
  return (intptr_t)(first_free_byte(delivery->context) - (uintptr_t)end_of(delivery)) &
         -FRAME_ALIGNMENT;
}

/* A system call that stores a word grows the stack as a push would, and fails where that faults. */
static bool is_writable(char *word) {
  int error_number = errno;
  bool faults = syscall(SYS_rt_sigprocmask, SIG_BLOCK, NULL, word, PI_SIGNAL_SET_SIZE) != 0 &&
                errno == EFAULT;
  errno = error_number;
  return !faults;
}

bool pi_signal_frame_fits(const struct pi_delivery *delivery) {
  intptr_t distance = distance_of(delivery);
  for (char *at = end_of(delivery) - PI_SIGNAL_SET_SIZE; at > delivery->stack; at -= SMALLEST_PAGE)
    if (!is_writable(at + distance))
      return false;
  return is_writable(delivery->stack + distance);
}

/* Not by memcpy, which a sanitizer would take for an overrun of some dead frame's variable. */
__attribute__((no_sanitize("address", "thread"))) intptr_t
pi_signal_frame_move(const struct pi_delivery *delivery) {
  intptr_t distance = distance_of(delivery);
  const uint64_t *from = (const uint64_t *)delivery->stack;
  volatile uint64_t *to = (uint64_t *)(delivery->stack + distance);
  while ((const char *)(from + 1) <= end_of(delivery))
    *to++ = *from++;
  move_inner_pointers((ucontext_t *)((char *)delivery->context + distance), distance);
  return distance;
}
