/* What code that is compiled with `simulate` and the runtime agree on. A change needs a new
 * PI_ABI_VERSION.
 *
 * Most accesses are to the line that their set of L1 saw last, and change nothing in an LRU model.
 * So each is first tested against the thread's filter, inline. Entry (address & PI_FILTER_MASK)
 * holds minus the address of a granule for which that is so, or zero. Only the others reach the
 * model, through a call that keeps every register. */
#ifndef PAPIINSTR_COMMON_SIMULATION_ABI_H
#define PAPIINSTR_COMMON_SIMULATION_ABI_H

#include <stdint.h>

#define PI_SIMULATION_SYMBOL "__papiinstr_simulation"
#define PI_SIMULATION_NOTE "papiinstr" /* an ELF note of this name marks a module that has one */

enum {
  PI_GRANULE = 64,
  PI_FILTER_ENTRIES = 64,
  /* Entries are a granule apart, so that finding one takes no shift. */
  PI_FILTER_SIZE = PI_FILTER_ENTRIES * PI_GRANULE,
  PI_FILTER_MASK = PI_FILTER_SIZE - PI_GRANULE,
  /* The offset of a byte in the filter: whether runs of instructions are to be reported. */
  PI_WANTS_RUNS = 8,
};

/* A line of the source in one function. Each int32_t is a distance from itself. */
struct pi_code_place {
  uint32_t id; /* the runtime's; 0 in the object file */
  uint32_t line;
  int32_t function; /* to its name, symbol and file, one string after the other */
  int32_t source_file;
};

/* These two follow the jump after the call that reports them. */
struct pi_access {
  int32_t place;
  uint32_t size;
};

/* Instructions that run together: up to a call, or to the end of their block. */
struct pi_run {
  int32_t place; /* of its branch */
  uint16_t loads, stores;
  uint16_t id; /* never 0 */
  uint16_t
      if_true; /* the id of the run that its conditional branch then leads to; 0 if it has none */
};

/* What `describe` is told of: the C library's functions by what they do with (a, b, n), and vector
 * operations by their lanes. */
enum pi_operation {
  PI_READ,           /* n bytes at a */
  PI_WRITE,          /* n bytes at a */
  PI_COPY,           /* n bytes from b to a */
  PI_COMPARE,        /* a and b, up to a difference; at most n bytes, as in all that follow */
  PI_FIND,           /* the byte b at a */
  PI_READ_STRING,    /* at a */
  PI_COPY_STRING,    /* from b to a */
  PI_PAD_STRING,     /* the same, and zeros up to n */
  PI_APPEND_STRING,  /* b to a */
  PI_COMPARE_STRING, /* a and b */
  PI_FIND_IN_STRING, /* the byte b at a */
  PI_READ_LANES,     /* at a; b is a pi_lanes */
  PI_WRITE_LANES,
};

struct pi_lanes {
  uint64_t count, size;
  const unsigned char *mask; /* null if all lanes are on */
  uint64_t mask_bits;        /* for each lane */
  uint64_t deciding_bit;     /* among those */
  const void *indices;       /* null if the lanes are side by side */
  int64_t index_size;        /* negative if they are signed */
  uint64_t scale;
};

/* One in each executable or shared object. Until the runtime fills it in, its functions do nothing.
 */
struct pi_simulation {
  int64_t filter_offset; /* from the thread pointer to the address of the filter; 0 at first */
  /* Returns the filter, for a thread that has none yet and for `main`, which passes an address in
   * its frame. */
  void *(*attach)(const void *main_frame);
  void (*access)(void); /* takes the address in r11 or x16 */
  void (*run)(void);
  void (*describe)(struct pi_code_place *place, uint64_t operation, const void *a, const void *b,
                   uint64_t n);
};

#endif
