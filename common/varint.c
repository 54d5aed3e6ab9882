#include "common/varint.h"

#include <string.h>

size_t pi_bytes_put(unsigned char *out, size_t at, const void *bytes, size_t size) {
  if (out && size)
    memcpy(out + at, bytes, size);
  return at + size;
}

size_t pi_varint_put(unsigned char *out, size_t at, uint64_t value) {
  do {
    unsigned char byte = (value & 0x7f) | (value > 0x7f ? 0x80 : 0);
    if (out)
      out[at] = byte;
    at++;
    value >>= 7;
  } while (value);
  return at;
}

uint64_t pi_varint_take(const unsigned char **in) {
  uint64_t value = 0;
  for (unsigned shift = 0;; shift += 7) {
    unsigned char byte = *(*in)++;
    value |= (uint64_t)(byte & 0x7f) << shift;
    if (byte < 0x80)
      return value;
  }
}
