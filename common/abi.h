/* What instrumented code and the runtime agree on, with description.h and graph/layout.h. Every
 * field is one 64-bit word, so the plugin can address these structures as arrays. Any change needs
 * a new PI_ABI_VERSION. */
#ifndef PAPIINSTR_COMMON_ABI_H
#define PAPIINSTR_COMMON_ABI_H

#include <stdint.h>

#define PI_ABI_VERSION 2
#define PI_RUNTIME_SONAME "libpapiinstr.so.1"

/* One for each site of a unit, zero in the object file. */
struct pi_slot {
  uint64_t hash;             /* the runtime's; 0 while the site is off */
  void *record;              /* the runtime's */
  uint64_t unmeasured_calls; /* counted, but not measured; added to atomically */
  uint64_t why_off;          /* the runtime's */
};

/* A site with PI_MEASURE_AUTO has a gate: two of the thread's counters, its calls_counter and the
 * word before, which is aligned to 16 bytes. A call adds one to calls_counter, and skips the hooks
 *   on x86-64  if that is then negative. The two words add up to the calls;
 *   elsewhere  if that is then at most the other word.
 * So no call skips them until the runtime says so. A call that gets an inert token may skip
 * `leave`, and one in a pause may skip both. */

/* An open call, as far as instrumented code sees it. Never null. */
struct pi_token {
  /* Before a call that may not return, a function with measured paths stores here the key of the
   * partial path that would end in it. */
  uint64_t partial_path;
  /* Non-zero if a tail call has to be a jump, with this call closed first: the function is deep
   * in recursion, or is not being measured. */
  uint64_t close_first;
  /* 1 if the call is not being measured; otherwise the runtime's. */
  uint64_t inert;
  /* For items= and by=. An argument is stored right after entering, and a result right before
   * leaving. `items` is not negative, and `value` is extended as its type says. */
  uint64_t items, value;
};

/* A path's key is its number plus one, with this bit set if it ends in a call. */
#define PI_PATH_PARTIAL (UINT64_C(1) << 63)
#define PI_NO_PATH UINT64_C(0)

/* Added to the `stack` argument by the probe that opens an out-of-line function. No other open
 * call can have the same frame address then, whereas an inlined call shares its caller's. */
#define PI_OWNS_FRAME 1

/* Calls that the plugin reports from every function it compiles, matched or not. */
enum pi_notice {
  PI_BEFORE_SETJMP, /* before any call that returns twice; returns a mark */
  PI_AFTER_SETJMP,  /* after each of its returns; takes the mark */
  PI_BEFORE_SWITCH, /* before swapcontext and its like; takes where it saves, or 0; returns a mark
                     */
  PI_AFTER_SWITCH,  /* after it, perhaps on another thread; takes the mark */
  /* An OpenMP region or task stands under the call path that started it. */
  PI_FIND_STARTER,   /* where one is started; returns that call path, or 0 */
  PI_BORROW_STARTER, /* as it begins on any thread; takes a struct pi_borrowing */
  PI_RETURN_STARTER, /* as it ends; takes the same */
  PI_NO_WAIT,        /* an OpenMP wait that turned out to be none; takes its slot */
};

struct pi_borrowing {
  uint64_t starter;
  uint64_t place_in_team; /* from 1, or 0 for a task; the rest is the runtime's */
  void *frame;
  uint64_t own_hash;
};

struct pi_unit;

/* No hook throws, jumps away, or changes errno or the floating-point state. */
struct pi_hooks {
  /* `stack` is the canonical frame address of the machine function that makes the call. */
  struct pi_token *(*enter)(struct pi_slot *slot, uintptr_t stack);
  void (*leave)(struct pi_token *token);

  /* A site with PI_HAS_ITEMS or PI_HAS_VALUE uses these two instead. It has no gate. */
  struct pi_token *(*enter_valued)(struct pi_slot *slot, uintptr_t stack);
  void (*leave_valued)(struct pi_token *token);

  /* Any function with measured nodes or paths uses these four instead. PI_NO_PATH as a key stands
   * for token->partial_path. If nodes are measured, enter_graph starts `node`. */
  struct pi_token *(*enter_graph)(struct pi_slot *slot, uintptr_t stack, uint64_t node);
  void (*start_node)(struct pi_token *token, uint64_t node);
  void (*end_path)(struct pi_token *token, uint64_t key);
  void (*leave_graph)(struct pi_token *token, uint64_t key);

  /* A count-only function with many paths finds their records through a cache among its counters.
   * This counts the path once, and leads `row` to its record; see graph/layout.h. */
  void (*path_miss)(struct pi_slot *slot, uint64_t *row, uint64_t key);
  /* This thread's copy of unit->counters; null if it cannot have one yet, and then the caller
   * uses unit->counters itself and asks again next time. */
  uint64_t *(*thread_counters)(struct pi_unit *unit);
  uintptr_t (*notice)(uint64_t notice, uintptr_t argument);
  /* Called by the unit's last destructor. */
  void (*unload)(struct pi_unit *unit);
};

/* A weak function with probes both in its body and around its calls. */
struct pi_weak_symbol {
  const char *symbol;      /* null after the last */
  const void *bound, *own; /* they differ if another definition overrides the unit's */
};

/* One for each translation unit. Its first constructor passes it to papiinstr_register. */
struct pi_unit {
  uint64_t abi_version;
  /* In the object file these are stubs: those that enter add to slot->unmeasured_calls and return
   * a token whose close_first and inert are set; the rest return zero. */
  struct pi_hooks hooks;
  const unsigned char *description; /* slot_count sites, as in common/description.h */
  uint64_t description_size;
  struct pi_slot *slots;
  uint64_t slot_count;
  uint64_t *counters;
  uint64_t counter_count;
  const void *module; /* the same for all units of one executable or shared object */
  /* The program's own number for the calling thread, if the unit uses a library that has one; or
   * null. The runtime could not find it in an executable, which does not export it. */
  int (*thread_number)(void);
  const struct pi_weak_symbol *weak_symbols; /* or null */
  uint64_t simulates;
  struct pi_simulation
      *simulation; /* as in simulation_abi.h; null if no late pass has defined it */

  /* Set by the runtime. While table_offset is non-zero, this thread's counters are
   *   (*(uint64_t ***)(thread pointer + table_offset))[index]
   * or, where that is null, thread_counters(unit). A shared object thus needs no TLS of its own,
   * which would cost a call or could make dlopen fail. */
  int64_t table_offset;
  uint64_t index;
  uint64_t paused;
  void *record;
};

#ifdef __cplusplus
extern "C"
#endif
    void
    papiinstr_register(struct pi_unit *unit);

#endif
