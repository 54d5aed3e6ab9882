/* The first word is the size in memory, and the entry is 16 bytes in. The variables follow the
   largest page, and are all zero. */
SECTIONS {
  .text 0 : { QUAD(ABSOLUTE(memory_end)) . = 16; KEEP(*(.entry)) *(.text* .rodata*) }
  .bss 64K : { *(.bss*) }
  HIDDEN(memory_end = .);
  .data : { *(.data* .got) }
  /DISCARD/ : { *(.eh_frame* .note* .comment) }
}
ASSERT(SIZEOF(.data) == 0, "early_heap.c cannot have initialized variables or addresses as data")
