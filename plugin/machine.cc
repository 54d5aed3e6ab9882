#include "plugin/machine.h"

#include "plugin/trees.h"

namespace papiinstr {

#ifdef I386_OPTS_H

/* In both of the assembler's dialects. */
void add_to_word(gimple_seq *code, tree base, uint64_t offset, tree amount) {
  gimple_seq_add_stmt(code, assembly("{addq %2, %c1(%0)|add QWORD PTR [%0+%c1], %2}", {},
                                     {{"r", base}, {"i", word(offset)}, {"er", amount}}));
}

tree count_at_gate(gimple_seq *code, tree base, uint64_t offset) {
  tree is_due = temporary(unsigned_char_type_node);
  gimple_seq_add_stmt(code, assembly("{incq %c2(%1)|inc QWORD PTR [%1+%c2]}", {{"=@ccns", is_due}},
                                     {{"r", base}, {"i", word(offset)}}));
  return is_due;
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

tree is_zero_or_flagged(gimple_seq *code, tree offset, tree flag) {
  tree either = temporary(unsigned_char_type_node);
  gimple_seq_add_stmt(code, assembly("cmp{q $0, %1| %1, 0}\n\tje .Lpapiinstr%=\n\t"
                                     "cmp{b $1, %2| %2, 1}\n.Lpapiinstr%=:",
                                     {{"=@ccz", either}}, {{"m", offset}, {"m", flag}}));
  return either;
}

/* Code without a C library, so that the unit needs nothing new from the link. */
tree make_thread_pointer(tree known) {
  static constexpr char text[] = R"({movq %0, %%rdx|mov rdx, %0
	.att_syntax}
	movq $1, (%%rdx)
	.weak __ehdr_start
	.hidden __ehdr_start
	movq __ehdr_start@GOTPCREL(%%rip), %%r9
	testq %%r9, %%r9
	jz 2f
	movzwl 56(%%r9), %%ecx		# e_phnum
	movq 32(%%r9), %%rdi		# e_phoff
	addq %%r9, %%rdi
	xorl %%r8d, %%r8d
	cmpw $2, 16(%%r9)		# ET_EXEC lies at its own addresses
	cmove %%r8, %%r9
1:	cmpl $3, (%%rdi)		# PT_INTERP: the loader has seen to it
	je 2f
	cmpl $7, (%%rdi)		# PT_TLS
	cmove %%rdi, %%r8
	addq $56, %%rdi
	loop 1b
	testq %%r8, %%r8
	jz 2f
	movl $0x1003, %%edi		# arch_prctl(ARCH_GET_FS, known)
	movq %%rdx, %%rsi
	movl $158, %%eax
	syscall
	cmpq $0, (%%rdx)
	jne 2f
	addq 16(%%r8), %%r9		# p_vaddr + p_memsz, rounded up to p_align
	addq 40(%%r8), %%r9
	movq 48(%%r8), %%rcx
	leaq -1(%%r9,%%rcx), %%rsi
	negq %%rcx
	andq %%rcx, %%rsi
	movq %%rsi, (%%rdx)
	decl %%edi			# ARCH_SET_FS
	movl $158, %%eax
	syscall
2:	{|.intel_syntax noprefix})";
  const auto string = [](const char *value) { return build_string(strlen(value) + 1, value); };
  tree clobbers = NULL_TREE;
  for (const char *name : {"ax", "cx", "dx", "si", "di", "r8", "r9", "r11", "cc", "memory"})
    clobbers = tree_cons(NULL_TREE, string(name), clobbers);
  tree input = build_tree_list(build_tree_list(NULL_TREE, string("r")), known);
  tree made = build5(ASM_EXPR, void_type_node, string(text), NULL_TREE, input, clobbers, NULL_TREE);
  ASM_VOLATILE_P(made) = TREE_SIDE_EFFECTS(made) = 1;
  return made;
}

bool uses_intel_syntax() {
  return ASSEMBLER_DIALECT == ASM_INTEL;
}

#else

/* Before a signal handler runs, the runtime takes the thread back to the first of these three
 * instructions. It knows them by their form; see runtime/process/additions.c. */
static tree sum_in_place(gimple_seq *code, tree base, uint64_t offset, tree amount) {
  constexpr uint64_t reach = 1 << 15;
  if (offset >= reach)
    base = compute(code, POINTER_PLUS_EXPR, base, size_int(offset - offset % reach));
  tree sum = temporary(uint64_type_node);
  gimple_seq_add_stmt(code, assembly("ldr %0, [%1, %2]\n\tadd %0, %0, %3\n\tstr %0, [%1, %2]",
                                     {{"=&r", sum}},
                                     {{"r", base}, {"i", word(offset % reach)}, {"rI", amount}}));
  return sum;
}

void add_to_word(gimple_seq *code, tree base, uint64_t offset, tree amount) {
  sum_in_place(code, base, offset, amount);
}

tree count_at_gate(gimple_seq *code, tree base, uint64_t offset) {
  tree calls = sum_in_place(code, base, offset, word(1));
  tree last_skipped = load(code, volatile_word_at(base, offset - sizeof(uint64_t)));
  tree is_due = temporary(boolean_type_node);
  gimple_seq_add_stmt(code, gimple_build_assign(is_due, GT_EXPR, calls, last_skipped));
  return is_due;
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

tree is_zero_or_flagged(gimple_seq * /*code*/, tree /*offset*/, tree /*flag*/) {
  gcc_unreachable();
}

tree make_thread_pointer(tree /*known*/) {
  gcc_unreachable();
}

bool uses_intel_syntax() {
  return false;
}

#endif

} // namespace papiinstr
