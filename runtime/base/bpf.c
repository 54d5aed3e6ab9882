#include "runtime/base/bpf.h"

#include <stdbool.h>
#include <string.h>

static uint32_t compute(unsigned operation, uint32_t a, uint32_t b) {
  switch (operation) {
  case BPF_ADD:
    return a + b;
  case BPF_SUB:
    return a - b;
  case BPF_MUL:
    return a * b;
  case BPF_DIV:
    return a / b;
  case BPF_AND:
    return a & b;
  case BPF_OR:
    return a | b;
  case BPF_XOR:
    return a ^ b;
  case BPF_LSH:
    return a << (b & 31);
  case BPF_RSH:
    return a >> (b & 31);
  default:
    return -a;
  }
}

static uint32_t jump_length(const struct sock_filter *step, uint32_t a, uint32_t b) {
  unsigned test = BPF_OP(step->code);
  if (test == BPF_JA)
    return step->k;
  bool holds = test == BPF_JEQ   ? a == b
               : test == BPF_JGT ? a > b
               : test == BPF_JGE ? a >= b
                                 : a & b;
  return holds ? step->jt : step->jf;
}

static uint32_t load(const struct sock_filter *step, const struct seccomp_data *data,
                     const uint32_t *memory) {
  uint32_t value = step->k;
  if (BPF_MODE(step->code) == BPF_ABS && step->k <= sizeof *data - sizeof value)
    memcpy(&value, (const char *)data + step->k, sizeof value);
  else if (BPF_MODE(step->code) == BPF_MEM)
    value = memory[step->k % BPF_MEMWORDS];
  else if (BPF_MODE(step->code) == BPF_LEN)
    value = sizeof *data;
  return value;
}

uint32_t pi_bpf_run(const struct sock_filter *code, size_t length,
                    const struct seccomp_data *data) {
  uint32_t a = 0, x = 0, memory[BPF_MEMWORDS] = {0};
  for (size_t at = 0; at < length; at++) {
    const struct sock_filter *step = &code[at];
    uint32_t operand = BPF_SRC(step->code) == BPF_X ? x : step->k;
    switch (BPF_CLASS(step->code)) {
    case BPF_LD:
      a = load(step, data, memory);
      break;
    case BPF_LDX:
      x = load(step, data, memory);
      break;
    case BPF_ST:
    case BPF_STX:
      memory[step->k % BPF_MEMWORDS] = BPF_CLASS(step->code) == BPF_ST ? a : x;
      break;
    case BPF_ALU:
      if (BPF_OP(step->code) == BPF_DIV && !operand)
        return 0;
      a = compute(BPF_OP(step->code), a, operand);
      break;
    case BPF_JMP:
      at += jump_length(step, a, operand);
      break;
    case BPF_RET:
      return BPF_RVAL(step->code) == BPF_A ? a : step->k;
    default:
      a = x = BPF_MISCOP(step->code) == BPF_TAX ? a : x;
    }
  }
  return 0;
}
