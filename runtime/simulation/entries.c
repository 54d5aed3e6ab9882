#include "runtime/simulation/entries.h"

#include "runtime/simulation/model.h"

/* Branches are many and their work is small, so on x86-64 GCC saves only the few registers that it
 * uses. */
#if defined(__x86_64__)
#define KEEPS_REGISTERS __attribute__((no_caller_saved_registers))
#else
#define KEEPS_REGISTERS
#endif

PI_INLINE struct pi_code_place *place_at(const int32_t *distance) {
  return (struct pi_code_place *)((uintptr_t)distance + (uintptr_t)(intptr_t)*distance);
}

static __attribute__((noinline)) void
count_and_touch(struct pi_model *model, const struct pi_access *access, uintptr_t address) {
  model->counts[PI_LOADS] += access->loads;
  model->counts[PI_STORES] += access->stores;
  pi_model_touch(model, place_at(&access->place), address, access->size);
}

static __attribute__((used)) void on_access(const struct pi_access *access, uintptr_t address) {
  struct pi_model *model = pi_model;
  if (!pi_model_enter(model, false))
    return;
  uint64_t step = pi_model_needs.step;
  if (PI_UNLIKELY(pi_model_needs.disguise || (address & (step - 1)) + access->size > step))
    count_and_touch(model, access, address);
  else
    pi_model_needs.use(model, place_at(&access->place), address & -step,
                       model->filter.clock += PI_TICK);
  pi_model_leave(model);
}

static KEEPS_REGISTERS __attribute__((noinline)) void
count_misprediction(struct pi_model *model, const struct pi_branch *branch) {
  pi_model_count(model, place_at(&branch->place), PI_MISPREDICTIONS);
}

/* gshare: a two-bit counter, chosen by the branch and the outcomes of the last few. */
PI_INLINE void predict(struct pi_model *model, const struct pi_branch *branch, uint64_t outcome) {
  static const unsigned char next_state[] = {0, 1, 0, 2, 1, 3, 2, 3}; /* by state and outcome */
  uint64_t history = model->history;
  model->history = 2 * history + outcome;
  unsigned char *counter =
      &model->predictor[(branch->id ^ history << (PI_PREDICTOR_BITS - PI_HISTORY_BITS)) %
                        (1 << PI_PREDICTOR_BITS)];
  uint64_t state = *counter;
  *counter = next_state[2 * state + outcome];
  if (PI_UNLIKELY(outcome != state >> 1))
    count_misprediction(model, branch);
}

/* A signal handler that interrupts this can lose a count, but break nothing. */
PI_INLINE void follow_branch(const struct pi_branch *branch, unsigned char outcome) {
  struct pi_model *model = pi_model;
  if (PI_UNLIKELY(!model))
    return;
  model->counts[PI_BRANCHES]++;
  if (!PI_UNLIKELY(!pi_model_needs.predictor))
    predict(model, branch, outcome);
}

#define ENTRY(name, body)                                                                          \
  __asm__(".pushsection .text\n .balign 64\n .globl " name "\n .hidden " name "\n"                 \
          ".type " name ", %function\n" name ":\n" body ".size " name ", . - " name                \
          "\n .popsection")

/* Each passes on the address after the jump that it returns to, and the caller's scratch register.
 */
// clang-format off
#if defined(__x86_64__)

enum {
  JUMP_SIZE = 5
};

ENTRY("pi_access_entry",
      "endbr64\n"
      ".irp r,ax,cx,dx,si,di,8,9,10\n push %r\\r\n .endr\n"
      "mov 64(%rsp), %rdi\n add $5, %rdi\n mov %r11, %rsi\n call on_access\n"
      ".irp r,10,9,8,di,si,dx,cx,ax\n pop %r\\r\n .endr\n ret\n");

static KEEPS_REGISTERS __attribute__((used, aligned(64))) void on_branch(void) {
  register uint64_t outcome __asm__("r11");
  __asm__ volatile("" : "=r"(outcome));
  follow_branch((const void *)((char *)__builtin_return_address(0) + JUMP_SIZE),
             (unsigned char)outcome);
}

__asm__(".globl pi_branch_entry\n .hidden pi_branch_entry\n .set pi_branch_entry, on_branch");

#else

static __attribute__((used)) void on_branch(const struct pi_branch *branch, uint64_t outcome) {
  follow_branch(branch, (unsigned char)outcome);
}

#define PAIRS(operation)                                                                           \
  operation " x2, x3, [sp, 16]\n" operation " x4, x5, [sp, 32]\n" operation " x6, x7, [sp, 48]\n"  \
  operation " x8, x9, [sp, 64]\n" operation " x10, x11, [sp, 80]\n"                                \
  operation " x12, x13, [sp, 96]\n" operation " x14, x15, [sp, 112]\n"                             \
  operation " x18, x30, [sp, 128]\n"
#define CALLING(work)                                                                              \
  "hint 34\n stp x0, x1, [sp, -144]!\n" PAIRS("stp")                                               \
  "add x0, x30, 4\n mov x1, x16\n bl " work "\n"                                                   \
  PAIRS("ldp") "ldp x0, x1, [sp], 144\n ret\n"

ENTRY("pi_access_entry", CALLING("on_access"));
ENTRY("pi_branch_entry", CALLING("on_branch"));

#endif
// clang-format on
