# x86-64. The stack is not aligned at these calls, as in much hand-written assembly.
	.globl main
main:
	call start_caliper@PLT
	call end_caliper@PLT
	xor %eax, %eax
	ret
	.section .note.GNU-stack, "", @progbits
