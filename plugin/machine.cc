#include "plugin/machine.h"

#include "plugin/trees.h"

namespace papiinstr {

#ifdef I386_OPTS_H

/* In both of the assembler's dialects. */
void add_to_word(gimple_seq *code, tree base, uint64_t offset, tree amount) {
  gimple_seq_add_stmt(code, assembly("{addq %2, %c1(%0)|add QWORD PTR [%0+%c1], %2}", {},
                                     {{"r", base}, {"i", word(offset)}, {"er", amount}}));
}

tree increment_and_mask(gimple_seq *code, tree base, uint64_t offset, tree bits) {
  tree any = temporary(unsigned_char_type_node);
  gimple_seq_add_stmt(code, assembly("{incq %c3(%2)|inc QWORD PTR [%2+%c3]}\n\t"
                                     "{andq %c3(%2), %0|and %0, QWORD PTR [%2+%c3]}",
                                     {{"=r", bits}, {"=@ccnz", any}},
                                     {{"r", base}, {"i", word(offset)}, {"0", bits}}));
  return any;
}

tree load_from_thread(gimple_seq *code, tree offset) {
  tree value = temporary(ptr_type_node);
  gimple_seq_add_stmt(code, assembly("{movq %%fs:(%1), %0|mov %0, QWORD PTR fs:[%1]}",
                                     {{"=r", value}}, {{"r", offset}}));
  return value;
}

bool thread_locals_follow_fibers() {
  return TARGET_TLS_DIRECT_SEG_REFS;
}

bool uses_intel_syntax() {
  return ASSEMBLER_DIALECT == ASM_INTEL;
}

#else

static tree sum_in_place(gimple_seq *code, tree base, uint64_t offset, tree amount) {
  tree target = volatile_word_at(base, offset);
  tree sum = compute(code, PLUS_EXPR, load(code, unshare_expr(target)), amount);
  gimple_seq_add_stmt(code, gimple_build_assign(target, sum));
  return sum;
}

void add_to_word(gimple_seq *code, tree base, uint64_t offset, tree amount) {
  sum_in_place(code, base, offset, amount);
}

tree increment_and_mask(gimple_seq *code, tree base, uint64_t offset, tree bits) {
  tree sum = converted(code, TREE_TYPE(bits), sum_in_place(code, base, offset, word(1)));
  gimple_seq_add_stmt(code, gimple_build_assign(bits, BIT_AND_EXPR, bits, sum));
  return bits;
}

tree load_from_thread(gimple_seq *code, tree offset) {
  tree value = temporary(ptr_type_node);
  gimple_seq_add_stmt(
      code, assembly("mrs %0, tpidr_el0\n\tldr %0, [%0, %1]", {{"=&r", value}}, {{"r", offset}}));
  return value;
}

bool thread_locals_follow_fibers() {
  return false;
}

bool uses_intel_syntax() {
  return false;
}

#endif

} // namespace papiinstr
