#include "plugin/heap_code.h"

#include <cstring>

/* mk/plugin.mk tells the assembler where the file is. */
__asm__(".pushsection .rodata\n"
        ".globl early_heap_start, early_heap_end\n"
        ".hidden early_heap_start, early_heap_end\n"
        "early_heap_start: .incbin \"early_heap.bin\"\n"
        "early_heap_end:\n"
        ".popsection");

extern "C" __attribute__((visibility("hidden"))) const char early_heap_start[], early_heap_end[];

namespace papiinstr {

heap_code early_heap_code() {
  heap_code code = {{early_heap_start, static_cast<size_t>(early_heap_end - early_heap_start)}, 0};
  memcpy(&code.size_in_memory, code.bytes.data(), sizeof code.size_in_memory);
  return code;
}

} // namespace papiinstr
