/* Unsigned LEB128: small numbers take one byte, and byte order plays no part. */
#ifndef PAPIINSTR_COMMON_VARINT_H
#define PAPIINSTR_COMMON_VARINT_H

#include <stddef.h>
#include <stdint.h>

/* Both write at out[at] unless `out` is null, and return the position after it. */
size_t pi_varint_put(unsigned char *out, size_t at, uint64_t value);
size_t pi_bytes_put(unsigned char *out, size_t at, const void *bytes, size_t size);

uint64_t pi_varint_take(const unsigned char **in);

#endif
