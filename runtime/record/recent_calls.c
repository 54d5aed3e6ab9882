#include "runtime/record/recent_calls.h"

#include "runtime/base/message.h"

#include <string.h>

enum {
  CALLS_IN_A_HALF = 4096,
  SPARE_CALLS = 2, /* see pi_trace_use */
};

#define MARK (UINT64_C(1) << 63) /* in a call's depth */

struct half {
  char *start;
  size_t count; /* only once it is the older */
  bool has_marks;
};

/* Calls are numbered from the first that the ring ever had. */
struct pi_recent_calls {
  struct pi_trace inlet; /* only its buffer is used */
  struct half older, newer;
  uint64_t first;                    /* the number of the older half's first */
  uint64_t marked_first, marked_end; /* the last slow call's, which the next need not go through */
  uint64_t lost_until;               /* when the last call that was written over unmarked began */
  const struct pi_site *cut_short;   /* the last site that was said to be */
  bool has_news;                     /* for the trace, since the marked calls were last copied */
};

static size_t half_size(void) {
  return (CALLS_IN_A_HALF + SPARE_CALLS) * pi_traced_call_size();
}

size_t pi_recent_calls_size(void) {
  return PI_RING_HALVES * half_size();
}

struct pi_trace *pi_open_inlet(struct pi_trace *trace) {
  if (!pi_traces_slow_calls() || !trace->ring)
    return trace;
  struct pi_recent_calls *recent =
      pi_alloc_touched(&trace->arena, sizeof *recent + pi_recent_calls_size());
  if (!recent)
    return NULL;
  recent->older.start = (char *)(recent + 1);
  recent->newer.start = recent->older.start + half_size();
  pi_trace_use(&recent->inlet, recent->newer.start, half_size());
  trace->recent = recent;
  return &recent->inlet;
}

static size_t newer_count(const struct pi_recent_calls *recent) {
  return (size_t)(recent->inlet.next - recent->inlet.start) / pi_traced_call_size();
}

static struct pi_traced_call *call_in(const struct half *half, size_t index) {
  return (struct pi_traced_call *)(half->start + index * pi_traced_call_size());
}

void pi_keep_calls_since(struct pi_trace *trace, uint64_t began, const struct pi_site *site) {
  struct pi_recent_calls *recent = trace->recent;
  uint64_t middle = recent->first + recent->older.count, end = middle + newer_count(recent);
  uint64_t number = end;
  while (number > recent->first) {
    struct half *half = number > middle ? &recent->newer : &recent->older;
    struct pi_traced_call *call =
        call_in(half, number - 1 - (number > middle ? middle : recent->first));
    if (call->began < began)
      break;
    call->depth |= MARK;
    half->has_marks = true;
    number = number == recent->marked_end && recent->marked_first < number ? recent->marked_first
                                                                           : number - 1;
  }
  recent->marked_first = number;
  recent->marked_end = end;
  __atomic_store_n(&recent->has_news, true, __ATOMIC_RELAXED);
  if (recent->lost_until >= began && recent->cut_short != site) {
    recent->cut_short = site;
    pi_note("a slow call of %s had more than %d calls inside it; the trace has the last ones, and "
            "the slow ones",
            site->description.name, CALLS_IN_A_HALF);
  }
}

/* Moves them to its start. */
static size_t gather_marked(struct pi_recent_calls *recent, const struct half *half) {
  size_t kept = 0;
  for (size_t i = half->has_marks || !half->count ? 0 : half->count - 1; i < half->count; i++) {
    struct pi_traced_call *call = call_in(half, i);
    if (call->depth & MARK) {
      call->depth &= ~MARK;
      memmove(call_in(half, kept++), call, pi_traced_call_size());
    } else if (call->began > recent->lost_until) {
      recent->lost_until = call->began;
    }
  }
  return kept;
}

struct pi_calls pi_take_older_calls(struct pi_trace *trace) {
  struct pi_recent_calls *recent = trace->recent;
  struct half emptied = recent->older;
  size_t kept = gather_marked(recent, &emptied);
  recent->first += emptied.count;
  recent->older = recent->newer;
  recent->older.count = newer_count(recent);
  recent->newer = (struct half){.start = emptied.start};
  pi_trace_use(&recent->inlet, emptied.start, half_size());
  return (struct pi_calls){emptied.start, kept};
}

void pi_empty_inlet(struct pi_thread *thread, struct pi_trace *trace) {
  if (!trace->recent) {
    pi_trace_flush(thread, trace, false);
    return;
  }
  struct pi_calls calls = pi_take_older_calls(trace);
  size_t size = pi_traced_call_size();
  for (size_t i = 0; i < calls.count; i++) {
    trace->next = mempcpy(trace->next, calls.first + i * size, size);
    if (trace->next >= trace->end)
      pi_trace_flush(thread, trace, false);
  }
  if (calls.count)
    __atomic_store_n(&trace->recent->has_news, true, __ATOMIC_RELAXED);
}

bool pi_has_new_slow_calls(const struct pi_trace *trace) {
  return trace->recent && __atomic_load_n(&trace->recent->has_news, __ATOMIC_RELAXED);
}

static size_t copy_marked(const struct half *half, size_t count, const struct half *to, size_t at) {
  for (size_t i = 0; half->has_marks && i < count; i++) {
    if (!(call_in(half, i)->depth & MARK))
      continue;
    memcpy(call_in(to, at), call_in(half, i), pi_traced_call_size());
    call_in(to, at++)->depth &= ~MARK;
  }
  return at;
}

struct pi_calls pi_copy_marked_calls(struct pi_trace *trace, char *room) {
  struct pi_recent_calls *recent = trace->recent;
  struct half copy = {.start = room};
  size_t count = copy_marked(&recent->older, recent->older.count, &copy, 0);
  __atomic_store_n(&recent->has_news, false, __ATOMIC_RELAXED);
  return (struct pi_calls){room, copy_marked(&recent->newer, newer_count(recent), &copy, count)};
}
