/* What code that is compiled with `simulate` and the runtime agree on. A change needs a new
 * PI_ABI_VERSION.
 *
 * Most accesses hit L1 and the TLB, and all that an LRU model needs to know of those is when. So
 * each is first looked up in the thread's filter, inline, and leaves the clock's value there. Only
 * the others reach the model, through a call that keeps every register. */
#ifndef PAPIINSTR_COMMON_SIMULATION_ABI_H
#define PAPIINSTR_COMMON_SIMULATION_ABI_H

#include <stdint.h>

#define PI_SIMULATION_SYMBOL "__papiinstr_simulation"
#define PI_SIMULATION_NOTE "papiinstr" /* an ELF note of this name marks a module that has one */

enum {
  PI_GRANULE_BITS = 6,
  PI_GRANULE = 1 << PI_GRANULE_BITS,
  PI_FILTER_BITS = 14,
  PI_FILTER_ENTRIES = 1 << PI_FILTER_BITS,
};

enum {
  PI_WANTS_BRANCHES = 1, /* a bit of the clock that never changes */
  PI_TICK = 4,           /* for each line that the model touches */
  PI_TICKS_OF_ACCESS = 16 * PI_TICK,
};

struct pi_filter {
  /* Simulated code keeps it in a register, and stores it before it calls or returns. */
  uint64_t clock;
  uint64_t padding;
  /* By the low bits of a granule's number. */
  struct pi_filter_entry {
    uint64_t granule; /* the address of one that hits, or 0 */
    uint64_t used;
  } entries[PI_FILTER_ENTRIES];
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
  uint16_t loads, stores; /* with those of the same bytes that come right after it */
};

struct pi_branch {
  int32_t place;
  uint32_t id; /* as good as random */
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
  PI_FREE,         /* the block at a */
  PI_RESIZE,       /* the same, if realloc moves it */
  PI_STEP_IN_TREE, /* from the node of a std::map at a */
  PI_STEP_BACK_IN_TREE,
  PI_GROW_STRING, /* the std::string at a */
  PI_END_STRING,
  /* The rest come after the call. */
  PI_STRING_GROWN,    /* the one at a, by n bytes from b */
  PI_STRING_ASSIGNED, /* the one at a, from that at b */
  PI_STRING_CREATED,  /* it has returned a block at a for a string, whose capacity is at b */
  PI_ALLOCATED,       /* it has returned n bytes at a */
  PI_ALLOCATED_ZEROS,
  PI_RESIZED,
  PI_DUPLICATED, /* it has returned a copy of the string at b */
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
  struct pi_filter *(*attach)(const void *main_frame);
  void (*access)(void); /* takes the address in r11 or x16 */
  void (*branch)(void); /* takes the outcome in the low byte of the same */
  void (*describe)(struct pi_code_place *place, uint64_t operation, const void *a, const void *b,
                   uint64_t n);
};

#endif
