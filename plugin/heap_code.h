/* The machine code of runtime/base/early_heap.c, for the compiler's target. */
#ifndef PAPIINSTR_PLUGIN_HEAP_CODE_H
#define PAPIINSTR_PLUGIN_HEAP_CODE_H

#include <cstdint>
#include <string_view>

namespace papiinstr {

struct heap_code {
  static constexpr uint64_t entry = 16;
  std::string_view bytes;
  uint64_t size_in_memory;
};

heap_code early_heap_code();

} // namespace papiinstr

#endif
