#include "runtime/output/traces.h"

#include "runtime/base/identity.h"
#include "runtime/base/lock.h"
#include "runtime/base/monotonic.h"
#include "runtime/base/own_stack.h"
#include "runtime/record/hold.h"
#include "runtime/record/recent_calls.h"

#include <errno.h>
#include <limits.h>
#include <linux/futex.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum {
  MOST_FORMATS = 2,
  BUFFER_SIZE = 256 << 10,
  /* A long ring lasts several milliseconds of nothing but calls, which is as long as a busy machine
   * may keep our thread waiting. Only so many threads at a time get one. */
  LONG_RING = 16,
  SHORT_RING = 2,
  MOST_LONG_RINGS = 16,
  PATIENCE_NS = 10000000,
  ENDING_NS = 1000000000, /* within which an exec or a fatal signal takes effect */
  SMALLEST_PAGE = 4096,
};

struct pi_ring {
  char *memory; /* the buffers, then one for text */
  unsigned size;
  struct pi_batch batches[LONG_RING];
  unsigned filled, drained; /* buffers, since the start */
  /* Odd while some thread is writing; that one alone touches `drained` and the files. It may be
   * taken with the lock held, but not the other way round. */
  unsigned turn;
  bool needs_care; /* the files have to be prepared, which the traced thread does */
  struct pi_trace_file files[MOST_FORMATS];
};

static const struct pi_trace_format *formats[MOST_FORMATS];
static unsigned format_count, long_rings;
static uint64_t dying_until; /* guarded by the lock */

/* The runtime's own thread sleeps on `news`. It attends to one ring, to none yet, or is away. */
static const struct pi_ring away;
static const struct pi_ring *attended = &away;
static unsigned news;
static bool is_interrupted;

#define LOAD(word) __atomic_load_n(&(word), __ATOMIC_ACQUIRE)
#define STORE(word, value) __atomic_store_n(&(word), value, __ATOMIC_RELEASE)

/* Returns 0 if the word has changed or may have, else an error number. */
static int wait_on(unsigned *word, unsigned seen, uint64_t ns) {
  struct timespec time = {(time_t)(ns / 1000000000), (long)(ns % 1000000000)};
  bool woken = syscall(SYS_futex, word, FUTEX_WAIT_PRIVATE, seen, &time) == 0;
  return woken || errno == EAGAIN || errno == EINTR ? 0 : errno;
}

static void wake(unsigned *word) {
  syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, INT_MAX);
}

static bool try_turn(struct pi_ring *ring) {
  return !(__atomic_fetch_or(&ring->turn, 1, __ATOMIC_ACQUIRE) & 1);
}

static void take_turn(struct pi_ring *ring) {
  while (!try_turn(ring))
    wait_on(&ring->turn, LOAD(ring->turn) | 1, PATIENCE_NS);
}

/* The ring may be freed before the wake, which does no harm. */
static void end_turn(struct pi_ring *ring) {
  __atomic_fetch_add(&ring->turn, 1, __ATOMIC_RELEASE);
  wake(&ring->turn);
}

static size_t memory_size(const struct pi_ring *ring) {
  return (size_t)ring->size * BUFFER_SIZE + PI_CSV_BUFFER_SIZE;
}

static char *text_buffer(const struct pi_ring *ring) {
  return ring->memory + (size_t)ring->size * BUFFER_SIZE;
}

static unsigned waiting(struct pi_ring *ring) {
  return LOAD(ring->filled) - LOAD(ring->drained);
}

/* False if the files need care first. */
static bool write_batch(struct pi_ring *ring, const struct pi_batch *batch) {
  for (unsigned i = 0; i < format_count; i++)
    if (!pi_trace_file_write(&ring->files[i], batch, text_buffer(ring)))
      return false;
  for (unsigned i = 0; i < format_count; i++)
    ring->files[i].done = 0;
  return true;
}

/* Ends the turn. */
static void write_oldest(void *argument) {
  struct pi_ring *ring = argument;
  if (waiting(ring) && !LOAD(ring->needs_care)) {
    if (write_batch(ring, &ring->batches[ring->drained % ring->size]))
      STORE(ring->drained, ring->drained + 1);
    else
      STORE(ring->needs_care, true);
  }
  end_turn(ring);
}

static void prepare_files(struct pi_ring *ring) {
  for (unsigned i = 0; i < format_count; i++) {
    /* Other threads run on for a moment after the last results, and would be cut off in mid-row. */
    ring->files[i].has_failed |= pi_process.finished;
    pi_trace_file_prepare(&ring->files[i]);
  }
}

static void take_care(void *argument) {
  struct pi_ring *ring = argument;
  struct pi_guard guard;
  pi_lock(&guard);
  /* The end of the process would cut the file off. If an exec fails, its thread is back at once. */
  for (int waits = 0; waits < ENDING_NS / PATIENCE_NS &&
                      (pi_process.handing_over || pi_monotonic_ns() < dying_until);
       waits++) {
    pi_unlock(&guard);
    nanosleep(&(struct timespec){.tv_nsec = PATIENCE_NS}, NULL);
    pi_lock(&guard);
  }
  take_turn(ring);
  if (waiting(ring)) {
    prepare_files(ring);
    STORE(ring->needs_care, false);
  }
  end_turn(ring);
  pi_unlock(&guard);
}

/* Its pages are touched now, or their faults would be some function's. */
static void start_buffer(struct pi_trace *trace) {
  struct pi_ring *ring = trace->ring;
  char *start = ring->memory + (size_t)(ring->filled % ring->size) * BUFFER_SIZE;
  for (size_t at = 0; ring->filled < ring->size && at < BUFFER_SIZE; at += SMALLEST_PAGE)
    ((volatile char *)start)[at] = 0;
  pi_trace_use(trace, start, BUFFER_SIZE);
}

static struct pi_batch take_calls(struct pi_thread *thread) {
  struct pi_trace *trace = thread->trace;
  struct pi_batch batch = {trace->start,
                           (size_t)(trace->next - trace->start) / pi_traced_call_size(),
                           thread->counters.counting};
  if (batch.count)
    trace->next = trace->start;
  return batch;
}

/* Waking a thread takes microseconds, so ours is left asleep until the ring is half full. */
static void make_room(struct pi_ring *ring) {
  for (bool is_patient = true;;) {
    unsigned turn = LOAD(ring->turn);
    if (LOAD(ring->needs_care) && waiting(ring))
      pi_on_own_stack(take_care, ring);
    __atomic_fetch_add(&news, 1, __ATOMIC_RELEASE);
    const struct pi_ring *other = LOAD(attended);
    if (!other && 2 * waiting(ring) >= ring->size)
      wake(&news);
    if (waiting(ring) < ring->size)
      return;
    if ((!is_patient || (other && other != ring)) && try_turn(ring))
      pi_on_own_stack(write_oldest, ring);
    else
      is_patient = wait_on(&ring->turn, turn, PATIENCE_NS) == 0;
  }
}

static void hand_over(struct pi_thread *thread) {
  struct pi_guard guard;
  pi_guard_begin(&guard);
  struct pi_ring *ring = thread->trace->ring;
  ring->batches[ring->filled % ring->size] = take_calls(thread);
  STORE(ring->filled, ring->filled + 1);
  make_room(ring);
  start_buffer(thread->trace);
  pi_guard_end(&guard);
}

/* No child gets the buffers, so a fork does not make the next write to each page a fault. */
static bool start(struct pi_trace *trace) {
  struct pi_ring *ring = trace->ring = pi_alloc_touched(&trace->arena, sizeof *ring);
  if (!ring)
    return false;
  ring->size = long_rings < MOST_LONG_RINGS ? LONG_RING : SHORT_RING;
  ring->memory =
      mmap(NULL, memory_size(ring), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (ring->memory == MAP_FAILED)
    return false;
  madvise(ring->memory, memory_size(ring), MADV_WIPEONFORK);
  long_rings += ring->size == LONG_RING;
  ring->needs_care = true;
  for (unsigned i = 0; i < format_count; i++)
    ring->files[i] = (struct pi_trace_file){formats[i], .trace = trace};
  start_buffer(trace);
  return true;
}

static void write_with_care(struct pi_ring *ring, const struct pi_batch *batch) {
  while (!write_batch(ring, batch))
    prepare_files(ring);
}

/* Leaves only the slow ones of the open calls, which are the outer ones. Returns their number. */
static size_t write_recent_calls(struct pi_trace *trace, struct pi_batch *batch,
                                 const char **open_calls, size_t count) {
  for (; count; count--, *open_calls += pi_traced_call_size())
    if (pi_duration(((const struct pi_traced_call *)*open_calls)->elapsed[0]) >
        pi_measuring.trace_above)
      break;
  for (size_t i = 0; i < count; i++) {
    const struct pi_traced_call *call = (const void *)(*open_calls + i * pi_traced_call_size());
    pi_keep_calls_since(trace, call->began, call->site);
  }
  for (unsigned half = 0; half < PI_RING_HALVES; half++) {
    struct pi_calls calls = pi_take_older_calls(trace);
    batch->calls = calls.first;
    batch->count = calls.count;
    write_with_care(trace->ring, batch);
  }
  return count;
}

static void drain_until(struct pi_ring *ring, unsigned filled) {
  for (; ring->drained != filled; STORE(ring->drained, ring->drained + 1))
    write_with_care(ring, &ring->batches[ring->drained % ring->size]);
}

/* The thread is held only to copy what is marked in its ring. Those calls are a preview, since a
 * slow call that is still open may yet mark others between them. The calls in its buffer stay as
 * they are for as long as we have the turn, and it goes on after them. */
static void show_slow_calls(struct pi_thread *thread, char *room) {
  struct pi_trace *trace = thread->trace;
  struct pi_ring *ring = trace->ring;
  if (pi_hold_thread(thread)) {
    pi_release_thread(thread);
    return;
  }
  take_turn(ring);
  unsigned filled = LOAD(ring->filled);
  char *rest = trace->next;
  struct pi_batch batch = take_calls(thread);
  trace->next = trace->start = rest;
  struct pi_calls marked = pi_copy_marked_calls(trace, room);
  pi_release_thread(thread);
  drain_until(ring, filled);
  write_with_care(ring, &batch);
  batch.calls = marked.first;
  batch.count = marked.count;
  for (unsigned i = 0; i < format_count; i++)
    pi_trace_file_preview(&ring->files[i], &batch, text_buffer(ring));
  end_turn(ring);
}

static void publish(struct pi_thread *thread, const char *open_calls, size_t open_call_count) {
  struct pi_ring *ring = thread->trace->ring;
  take_turn(ring);
  drain_until(ring, LOAD(ring->filled));
  struct pi_batch batch = take_calls(thread);
  write_with_care(ring, &batch);
  if (thread->trace->recent)
    open_call_count = write_recent_calls(thread->trace, &batch, &open_calls, open_call_count);
  batch.calls = open_calls;
  batch.count = open_call_count;
  for (unsigned i = 0; i < format_count && !pi_process.finished; i++)
    pi_trace_file_publish(&ring->files[i], &batch, text_buffer(ring));
  STORE(ring->needs_care, true);
  end_turn(ring);
}

static void release_ring(struct pi_ring *ring) {
  for (unsigned i = 0; i < format_count; i++)
    pi_kept_close(&ring->files[i].kept);
  long_rings -= ring->size == LONG_RING;
}

static void finish_on_own_stack(void *argument) {
  struct pi_thread *thread = argument;
  struct pi_ring *ring = thread->trace->ring;
  publish(thread, NULL, 0);
  release_ring(ring);
  munmap(ring->memory, memory_size(ring));
}

static void finish(struct pi_thread *thread) {
  pi_on_own_stack(finish_on_own_stack, thread);
}

void pi_traces_add(const struct pi_trace_format *format) {
  formats[format_count++] = format;
  pi_trace_sink.start = start;
  pi_trace_sink.hand_over = hand_over;
  pi_trace_sink.finish = finish;
}

bool pi_traces_are_on(void) {
  return format_count != 0;
}

static struct pi_ring *ring_of(const struct pi_thread *thread) {
  return thread->trace ? thread->trace->ring : NULL;
}

/* Takes the turn of the ring that is nearest to full. The lock keeps it from being freed before. */
static struct pi_ring *take_fullest(void) {
  struct pi_guard guard;
  pi_lock(&guard);
  struct pi_ring *fullest = NULL;
  for (const struct pi_thread *thread = pi_threads; thread; thread = thread->next) {
    struct pi_ring *ring = ring_of(thread);
    if (ring && waiting(ring) && !LOAD(ring->needs_care) && !(LOAD(ring->turn) & 1) &&
        (!fullest || ring->size - waiting(ring) < fullest->size - waiting(fullest)))
      fullest = ring;
  }
  if (fullest && !try_turn(fullest))
    fullest = NULL;
  pi_unlock(&guard);
  return fullest;
}

bool pi_traces_serve(uint64_t until_ns) {
  int error_number = 0;
  STORE(attended, NULL);
  for (uint64_t now; (now = pi_monotonic_ns()) < until_ns && !error_number;) {
    unsigned seen = LOAD(news);
    if (__atomic_exchange_n(&is_interrupted, false, __ATOMIC_ACQUIRE))
      break;
    struct pi_ring *ring = format_count ? take_fullest() : NULL;
    STORE(attended, ring);
    if (ring)
      write_oldest(ring);
    else
      error_number = wait_on(&news, seen, until_ns - now);
  }
  STORE(attended, &away);
  return !error_number || error_number == ETIMEDOUT;
}

void pi_traces_interrupt(void) {
  STORE(is_interrupted, true);
  __atomic_fetch_add(&news, 1, __ATOMIC_RELEASE);
  wake(&news);
}

void pi_traces_publish(const struct pi_snapshot *snapshot, bool is_dying) {
  for (const struct pi_thread_copy *copy = snapshot->threads; copy; copy = copy->next)
    if (ring_of(copy->thread))
      publish(copy->thread, copy->open_calls, copy->open_call_count);
  dying_until = is_dying ? pi_monotonic_ns() + ENDING_NS : 0;
}

void pi_traces_show_slow_calls(const struct pi_snapshot *snapshot) {
  struct pi_arena arena = {0};
  char *room = NULL;
  for (const struct pi_thread_copy *copy = snapshot->threads; copy && pi_traces_slow_calls();
       copy = copy->next) {
    struct pi_guard guard;
    pi_lock(&guard);
    if (ring_of(copy->thread) && pi_has_new_slow_calls(copy->thread->trace) &&
        (room || (room = pi_alloc_touched(&arena, pi_recent_calls_size()))))
      show_slow_calls(copy->thread, room);
    pi_unlock(&guard);
  }
  pi_arena_release(&arena);
}

void pi_traces_give(void) {
  for (const struct pi_thread *thread = pi_threads; thread; thread = thread->next)
    for (unsigned i = 0; i < format_count && ring_of(thread); i++)
      pi_given(pi_kept_fd(&ring_of(thread)->files[i].kept));
}

void pi_traces_forget(void) {
  for (const struct pi_thread *thread = pi_threads; thread; thread = thread->next)
    if (ring_of(thread))
      release_ring(ring_of(thread));
  attended = &away;
  long_rings = dying_until = 0;
}
