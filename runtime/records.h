/* What the probes keep for each thread.
 *
 * A "measure" is the time (index 0) or a counter (the plan's terms, from 1); there are
 * pi_measuring.width of them. Readings wrap around, and sums are read as signed. */
#ifndef PAPIINSTR_RUNTIME_RECORDS_H
#define PAPIINSTR_RUNTIME_RECORDS_H

#include "common/events/plan.h"
#include "runtime/durations.h"
#include "runtime/sites.h"

enum {
  PI_MAX_WIDTH = 1 + PI_MAX_TERMS
};

struct pi_figure {
  uint64_t inclusive, self;
};

/* One function on one thread. Owner: the function. */
struct pi_activity {
  struct pi_entry entry;
  struct pi_durations durations;
  uint32_t *open_calls; /* among those of other functions, so that all stay in the cache */
};

/* Calls from one chain of callers to one site. Owner: the caller's context; key: the site. */
struct pi_arc {
  struct pi_entry entry;
  /* An arc's hash is its caller's context_hash plus its site's hash, and a probe finds it by that
   * alone. At the limit of a million arcs, two share a hash in one run of 30 million. */
  uint64_t context_hash;
  uint32_t *open_calls; /* the activity's */
  uint64_t calls;
  uint64_t next_sample; /* the value of `calls` at which a call is next measured */
  /* All that a call needs if it is not measured is above, in one cache line. */
  struct pi_activity *activity;
  struct pi_sample *sample; /* null unless sampling */
  /* Where the arcs to its callees hang: on the arc itself, or for a recursive call on the earlier
   * arc to the same function. */
  struct pi_arc *context;
  size_t index; /* in order of creation, so callers come first */
  struct {
    uint64_t inclusive;
    /* Recursive calls less callees. It is kept in place of the self figure, which is the sum of the
     * two, so that a call adds to one word and not to both. */
    uint64_t to_self;
  } figures[];
};

/* The context_hash of an arc that is its own context. */
PI_INLINE uint64_t pi_own_context_hash(uint64_t hash) {
  return hash << 7 | hash >> 57;
}

PI_INLINE struct pi_site *pi_arc_site(const struct pi_arc *arc) {
  return (struct pi_site *)(uintptr_t)arc->entry.key;
}

/* One path or node of a function. Owner: the site; key: a path's key, or one of those below. */
struct pi_tally {
  struct pi_entry entry;
  uint64_t count;
  struct pi_figure figures[]; /* only if the site is walked */
};

#define PI_NODE_KEY (UINT64_C(7) << 61) /* plus the node */
#define PI_OTHER_PATHS_KEY (PI_NODE_KEY - 1)
#define PI_DISTINCT_PATHS_KEY (PI_NODE_KEY - 2) /* its count is the number of path tallies */

enum pi_stretch {
  PI_NODE,
  PI_PATH,
  PI_STRETCHES
};

/* The node and the path that an open call is in. */
struct pi_walk {
  struct pi_arc *arc;
  /* Stands in for `arc` in the frame, and so collects what this one call's callees cost. */
  struct pi_arc *proxy;
  struct pi_tally *node; /* null before the first */
  /* For each measure, where the node and the path began: by the thread's reading, and by that
   * reading less the callees. */
  struct pi_figure marks[][PI_STRETCHES];
};

/* Values of pi_token.inert, so that the common probe tests for both at once. */
enum {
  PI_TOKEN_INERT = 1,
  PI_TOKEN_SPECIAL = 2, /* open, but only the general code can close it */
};

/* An open call. Frames are linked, not an array, so that they never move and so that a fiber can
 * take its own to another thread. They are never freed, so a stale token is safe to look at. */
struct pi_frame {
  struct pi_token token;
  struct pi_arc *arc;
  uintptr_t stack;
  uint64_t context_hash; /* the arc's */
  struct pi_frame *caller, *deeper;
  uint64_t weight; /* the calls that its figures stand for; 0 if it is not measured */
  uint64_t depth;  /* 0 for the thread's root, which is no call */
  uint64_t began;  /* pi_time(), only when tracing */
  struct pi_walk *walk;
  uintptr_t saved_in; /* non-zero in the outermost frame of a suspended fiber: its context */
  /* The reading of each measure at its start. After those, for each measure, what was accounted for
   * when its fiber was last suspended. */
  uint64_t start[];
};

PI_INLINE bool pi_frame_walks(const struct pi_frame *frame) {
  return frame->walk && frame->arc == frame->walk->proxy;
}

PI_INLINE bool pi_is_region(const struct pi_frame *frame) {
  return frame->depth && pi_arc_site(frame->arc)->description.kind == PI_SITE_REGION;
}

/* The frame's arc, not its proxy. */
PI_INLINE struct pi_arc *pi_frame_arc(const struct pi_frame *frame) {
  return pi_frame_walks(frame) ? frame->walk->arc : frame->arc;
}

#endif
