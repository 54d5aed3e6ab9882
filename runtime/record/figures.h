/* What the probes keep for each thread.
 *
 * A measure is the time (index 0) or a counter (the plan's terms, from 1). Every probe reads these
 * pi_measuring.width. Readings wrap around, and sums are read as signed. After them come the
 * PI_WAITS measures of time off the CPU, which only slow paths touch. */
#ifndef PAPIINSTR_RUNTIME_RECORD_FIGURES_H
#define PAPIINSTR_RUNTIME_RECORD_FIGURES_H

#include "common/events/plan.h"
#include "runtime/record/durations.h"
#include "runtime/record/sites.h"
#include "runtime/sources/off_cpu.h"

enum {
  PI_MAX_WIDTH = 1 + PI_MAX_TERMS,
  PI_MAX_MEASURES = PI_MAX_WIDTH + PI_WAITS,
};

struct pi_figure {
  uint64_t inclusive, self;
};

/* The slowest of some calls of one site or function, in no order. All zeros is empty. */
struct pi_slowest {
  unsigned count;
  struct pi_slow_call *calls[PI_MOST_SLOW_CALLS];
};

/* One site on one thread. Owner: the site. */
struct pi_thread_site {
  struct pi_entry entry;
  struct pi_durations durations;
  uint64_t items;
  /* Since the last snapshot, and before. The writer sets `was_copied` and zeroes the durations'
   * span, and the next call then moves the first list into the second. */
  struct pi_slowest slowest, *slowest_before;
  uint64_t slowest_floor; /* the shortest duration that the first list takes, but for preemption */
  bool was_copied;
  unsigned value_count;
  /* The rest is for measure=auto. */
  uint64_t preempted_ns;
  uint64_t calls_before, running_ns_before; /* the gate was last closed */
  uint64_t last_passage;                    /* pi_time() when a call last passed it */
  uint64_t skips;                           /* that it was given then */
  uint64_t *counter;                        /* its gate's, while it is on the thread's list */
  struct pi_thread_site *next_skipping;
  bool has_outermost_calls;
};

/* The calls of one site from one call path. Owner: that call path; key: the site. A thread's root
 * and its heading for call paths past the limit have no site. */
struct pi_callpath {
  /* Its hash is its owner's callee_hash plus its site's hash, and a probe finds it by that alone.
   * At the limit of a million call paths, two share a hash in one run of 30 million. */
  struct pi_entry entry;
  uint64_t callee_hash;
  uint32_t *open_calls; /* of its function on this thread, so it also tells functions apart */
  uint64_t calls;
  uint64_t next_stop; /* the value of `calls` at which a call is next sampled or reviewed */
  /* All that a call needs if sampling skips it is above, in one cache line. */
  struct pi_durations *durations; /* those of its pi_thread_site */
  struct pi_sample *sample;       /* null unless sampling */
  /* The owner of its callees: itself, or for a recursive call the earlier call path that ends in
   * the same function. */
  struct pi_callpath *folded_into;
  size_t index; /* in order of creation, so callers come first */
  struct {
    /* Measures go in twos, which arm64 loads and stores at once. */
    uint64_t inclusive[2], to_self[2];
  } totals[];
};

#define PI_INCLUSIVE_TOTAL(callpath, measure)                                                      \
  (callpath)->totals[(measure) / 2].inclusive[(measure) % 2]
/* Recursive calls less callees. It is kept in place of the self figure, which is the sum of the
 * two, so that a call adds to one word and not to both. */
#define PI_TO_SELF(callpath, measure) (callpath)->totals[(measure) / 2].to_self[(measure) % 2]

/* The callee_hash of a call path that is folded into no other. */
PI_INLINE uint64_t pi_callee_hash(uint64_t hash) {
  return hash << 7 | hash >> 57;
}

/* Its inverse. */
PI_INLINE uint64_t pi_hash_of_caller(uint64_t callee_hash) {
  return callee_hash >> 7 | callee_hash << 57;
}

PI_INLINE struct pi_thread_site *pi_thread_site_of(const struct pi_callpath *callpath) {
  return (void *)((char *)callpath->durations - offsetof(struct pi_thread_site, durations));
}

PI_INLINE struct pi_site *pi_callpath_site(const struct pi_callpath *callpath) {
  return (struct pi_site *)(uintptr_t)callpath->entry.key;
}

/* A piece of a function: one of its nodes or paths. Owner: the site; key: a path's key, or one of
 * those below. */
struct pi_piece {
  struct pi_entry entry;
  uint64_t count;
  struct pi_figure figures[]; /* only if the site has timed pieces */
};

#define PI_NODE_KEY (UINT64_C(7) << 61) /* plus the node */
#define PI_OTHER_PATHS_KEY (PI_NODE_KEY - 1)
#define PI_DISTINCT_PATHS_KEY (PI_NODE_KEY - 2) /* its count is the number of the site's paths */

enum pi_piece_kind {
  PI_NODE,
  PI_PATH,
  PI_WHOLE_CALL, /* of a site with by=; its figures go to its value */
  PI_PIECE_KINDS
};

PI_INLINE unsigned pi_piece_profile(enum pi_piece_kind kind) {
  return kind == PI_NODE ? PI_PROFILE_NODE : kind == PI_PATH ? PI_PROFILE_PATH : PI_HAS_VALUE;
}

/* An open call with timed pieces or a value: the node and the path that it is in. */
struct pi_graph_call {
  const struct pi_site *site;
  struct pi_callpath *callpath;
  /* Stands in for `callpath` in the frame, and so collects what this one call's callees cost. */
  struct pi_callpath *callees;
  struct pi_piece *node; /* null before the first */
  unsigned pieces;       /* the site's */
  struct pi_figure waits[PI_PIECE_KINDS][PI_WAITS];
  /* For each measure, where each kind of piece began: by the thread's reading, and by that
   * reading less the callees. */
  struct pi_figure marks[][PI_PIECE_KINDS];
};

/* Bits of pi_token.inert, so that the common probe tests for all at once. */
enum {
  PI_TOKEN_INERT = 1,
  PI_TOKEN_SPECIAL = 2, /* open, but only pi_close_top can close it */
  PI_TOKEN_GRAPH = 4,   /* the frame's `graph` is in use */
};

#define PI_INERT_TOKEN                                                                             \
  { .close_first = 1, .inert = PI_TOKEN_INERT }

/* An open call. Frames are linked, not an array, so that they never move and so that a fiber can
 * take its own to another thread. They are never freed, so a stale token is safe to look at. */
struct pi_frame {
  struct pi_token token;
  struct pi_callpath *callpath;
  uintptr_t stack;
  uint64_t callee_hash; /* the call path's */
  struct pi_frame *caller, *deeper;
  uint64_t weight; /* the calls that its figures stand for; 0 if sampling skips it */
  uint64_t depth;  /* 0 for the thread's root, which is no call */
  uint64_t began;  /* pi_time() */
  struct pi_graph_call *graph;
  /* In the outermost frame of a suspended fiber: the address of its context, and the process. */
  uintptr_t saved_in;
  pid_t saved_by;
  unsigned paused_regions;  /* that began right above it in a pause; zero unless special */
  uint64_t waits[PI_WAITS]; /* its own and those of its closed callees; zero unless special */
  /* The readings at its start. After those, for each measure, what was accounted for when its fiber
   * was last suspended. */
  uint64_t start[];
};

/* Instrumented code stores a token's words outside any probe, so a held thread may change them. */
__attribute__((no_sanitize("thread"), unused)) static uint64_t pi_token_word(const uint64_t *word) {
  return *word;
}

PI_INLINE bool pi_times_pieces(const struct pi_frame *frame) {
  return frame->token.inert & PI_TOKEN_GRAPH;
}

PI_INLINE bool pi_is_region(const struct pi_frame *frame) {
  return frame->depth && pi_callpath_site(frame->callpath)->description.kind == PI_SITE_REGION;
}

/* The frame's call path, not its stand-in. */
PI_INLINE struct pi_callpath *pi_frame_callpath(const struct pi_frame *frame) {
  return pi_times_pieces(frame) ? frame->graph->callpath : frame->callpath;
}

#endif
