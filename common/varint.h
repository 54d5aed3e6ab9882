/* Unsigned LEB128: small numbers take one byte, and byte order plays no part. */
#ifndef PAPIINSTR_COMMON_VARINT_H
#define PAPIINSTR_COMMON_VARINT_H

#include <stddef.h>
#include <stdint.h>

/* Writes at out[at] unless `out` is null. Returns the position after the number. */
static inline size_t pi_varint_put(unsigned char *out, size_t at, uint64_t value) {
  do {
    unsigned char byte = (value & 0x7f) | (value > 0x7f ? 0x80 : 0);
    if (out)
      out[at] = byte;
    at++;
    value >>= 7;
  } while (value);
  return at;
}

static inline uint64_t pi_varint_take(const unsigned char **in) {
  uint64_t value = 0;
  for (unsigned shift = 0;; shift += 7) {
    unsigned char byte = *(*in)++;
    value |= (uint64_t)(byte & 0x7f) << shift;
    if (byte < 0x80)
      return value;
  }
}

#endif
