/* PAPIINSTR_TRACE_ABOVE. Probes fill the two halves of a ring in turn. A slow call marks itself and
 * the calls inside it, and only marked calls go on to the trace, just before they are written over.
 * So the trace keeps the order of returns. */
#ifndef PAPIINSTR_RUNTIME_RECORD_RECENT_CALLS_H
#define PAPIINSTR_RUNTIME_RECORD_RECENT_CALLS_H

#include "runtime/record/trace.h"

enum {
  PI_RING_HALVES = 2
};

struct pi_calls {
  const char *first;
  size_t count;
};

/* Where probes put their calls: the trace, or a ring before it. Null if memory ran out. */
struct pi_trace *pi_open_inlet(struct pi_trace *trace);
/* For the thread's trace, once that inlet is full. */
void pi_empty_inlet(struct pi_thread *thread, struct pi_trace *trace);

/* These two need a ring. The first is for a slow call that began at that pi_time(). */
void pi_keep_calls_since(struct pi_trace *trace, uint64_t began, const struct pi_site *site);
/* Empties the older half, which probes fill next. Its marked calls last until they do. */
struct pi_calls pi_take_older_calls(struct pi_trace *trace);

/* Whether calls were marked, or went on to the trace, since the last copy. Any thread may ask. */
bool pi_has_new_slow_calls(const struct pi_trace *trace);
/* Of a thread that is held; they stay in the ring. `room` has pi_recent_calls_size() bytes. */
struct pi_calls pi_copy_marked_calls(struct pi_trace *trace, char *room);
size_t pi_recent_calls_size(void);

#endif
