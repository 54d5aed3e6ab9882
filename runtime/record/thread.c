#include "runtime/record/thread.h"

#include "runtime/base/blank.h"
#include "runtime/base/lock.h"
#include "runtime/base/message.h"
#include "runtime/base/open.h"
#include "runtime/base/signal_stack.h"
#include "runtime/base/timer_ban.h"
#include "runtime/record/thread_numbers.h"
#include "runtime/record/trace.h"

#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
  /* Threads get rows of their own until there are this many, or those that ended hold this much. */
  MOST_OWN_ROWS = 2048,
  MOST_ENDED_BYTES = 256 << 20,
  /* Thread-local destructors may be instrumented, so ours waits a round. It does not wait for the
   * last round, in which the sanitizers take their own state down. */
  DESTRUCTOR_ROUNDS = 2,
};

static struct pi_thread unborn = {.busy = PI_BUSY_FOR_CERTAIN};
static struct pi_thread stateless = {.busy = PI_BUSY_FOR_CERTAIN};

_Thread_local struct pi_thread *pi_self = &unborn;
static _Thread_local struct pi_thread *own_state; /* also while it is set aside */
struct pi_thread *pi_threads;
uint64_t pi_thread_count;

static struct pi_thread **threads_end = &pi_threads;
static struct pi_thread *reusable;
static size_t ended_bytes;
static pthread_key_t end_key;
static bool has_end_key;

struct pi_thread *pi_thread_existing(void) {
  return pi_self == &unborn || pi_self == &stateless ? NULL : pi_self;
}

struct pi_thread *pi_thread_set_aside(void) {
  struct pi_thread *thread = pi_self;
  pi_self = &stateless;
  return thread;
}

void pi_thread_empty(struct pi_thread *thread) {
  thread->hold = PI_OWN_PROCESS | PI_NOT_MEASURING_YET;
  thread->callpaths = thread->sites = thread->functions = thread->pieces = thread->values =
      thread->regions = thread->fibers = (struct pi_table)PI_EMPTY_TABLE;
  thread->top = thread->root = thread->spare_stacks = NULL;
  thread->spare_stack_count = thread->lost_terms = 0;
  thread->skipped = thread->switched_off_calls = thread->wait_ns = thread->overhead_wait_ns =
      thread->overhead[0] = 0;
  thread->skipping[false] = thread->skipping[true] = NULL;
  thread->looking_again_ns = 0;
  thread->inert_token = (struct pi_token)PI_INERT_TOKEN;
  thread->trace = thread->traced = NULL;
  thread->arena = (struct pi_arena){0};
  thread->callpath_pool = thread->count_pool = (struct pi_pool){0};
}

/* Destructors run in the order of their keys. Ours must close the calls that pthread_exit or a
 * cancellation left open before the program's run. */
void pi_threads_start(void (*at_end)(void *state)) {
  has_end_key = pthread_key_create(&end_key, at_end) == 0;
}

bool pi_thread_is_ending(struct pi_thread *thread) {
  if (++thread->destructor_rounds >= DESTRUCTOR_ROUNDS)
    return true;
  pthread_setspecific(end_key, thread);
  return false;
}

void pi_thread_retire(struct pi_thread *thread) {
  PI_CHECK(pi_holds_lock());
  pi_thread_refresh_name(thread);
  pi_self = &stateless;
  own_state = NULL;
  pi_show_lock_waits(NULL);
  pi_signal_stack_remove();
  thread->ended = true;
  if (thread->summed && thread->top == thread->root && !pi_is_abandoned(thread)) {
    thread->next_reusable = reusable;
    reusable = thread;
  } else {
    ended_bytes += thread->arena.mapped + thread->inline_arena.mapped;
  }
}

/* Until the kernel has forgotten a thread, its last destructors may still add to inline counters.
 */
static struct pi_thread *take_reusable(void) {
  for (struct pi_thread **link = &reusable; *link; link = &(*link)->next_reusable) {
    struct pi_thread *thread = *link;
    if (syscall(SYS_tgkill, getpid(), thread->id, 0) != 0 && errno == ESRCH) {
      *link = thread->next_reusable;
      return thread;
    }
  }
  return NULL;
}

static void add_to_list(struct pi_thread *thread) {
  thread->next = NULL;
  *threads_end = thread;
  threads_end = &thread->next;
}

static struct pi_thread *new_state(void) {
  struct pi_arena arena = {0};
  struct pi_thread *thread = pi_alloc_touched(&arena, sizeof *thread);
  if (!thread)
    return NULL;
  pi_thread_empty(thread);
  thread->arena = arena;
  thread->summed = pi_thread_count >= MOST_OWN_ROWS || ended_bytes > MOST_ENDED_BYTES;
  static bool said;
  if (thread->summed && pi_first_time(&said))
    pi_warn("threads after the first %llu are summed as thread \"other\" in sites.csv",
            (unsigned long long)pi_thread_count);
  add_to_list(thread);
  return thread;
}

static void take_identity(struct pi_thread *thread) {
  pi_number_thread(&thread->index, pi_thread_count++);
  thread->id = (pid_t)syscall(SYS_gettid);
}

static void adopt(struct pi_thread *thread) {
  own_state = thread;
  take_identity(thread);
  thread->ended = false;
  thread->destructor_rounds = 0;
  pi_show_lock_waits(&thread->waits_for_lock);
  if (has_end_key)
    pthread_setspecific(end_key, thread);
}

struct pi_thread *pi_thread_get(void) {
  if (pi_is_unmeasured_child() && pi_thread_set_aside() != &stateless)
    pi_warn("a child made by clone or _Fork has no results of its own before it calls exec");
  if (pi_self == &unborn && pi_timer_is_banned())
    pi_thread_set_aside();
  if (pi_self != &unborn)
    return pi_thread_existing();
  struct pi_guard guard;
  pi_lock(&guard);
  if (pi_self == &unborn) { /* a signal handler may have come first */
    pi_self = &stateless;
    struct pi_thread *thread = take_reusable();
    if (thread || (thread = new_state())) {
      adopt(thread);
      /* glibc keeps a thread's descriptor just above its stack. Nothing is above the main stack. */
      thread->stack_limit = thread->id == getpid() ? UINTPTR_MAX : (uintptr_t)pthread_self();
      pi_signal_stack_install();
      pi_self = thread;
    } else {
      pi_warn_out_of_memory();
    }
  }
  pi_unlock(&guard);
  return pi_thread_existing();
}

/* A child does not inherit perf_event's pages. An interrupted probe may hold their addresses. */
static void map_blanks_for(const struct pi_thread *thread) {
  const struct pi_counters *counters = &thread->counters;
  for (unsigned i = 0; i < counters->mapped_count; i++)
    pi_map_blank(counters->mapped[i].page, 1);
  for (unsigned term = 0; term < PI_MAX_TERMS; term++)
    for (unsigned kind = 0; kind < PI_MAX_CORE_KINDS; kind++)
      pi_map_blank(counters->pages.of[term][kind], 1);
  pi_off_cpu_abandon(&thread->off_cpu);
}

/* A signal handler or another fiber may return into a probe. That probe keeps the state, in
 * whatever condition it is, and the rest of the child gets a new one with no open call. That is
 * set aside if the old one was, and then holds only the inline counts. */
static void leave_state_to_probe(struct pi_thread *old) {
  old->hold = (old->hold & ~(unsigned)PI_HELD_BY_WRITER) | PI_ABANDONED;
  old->ended = true;
  if (old->trace)
    pi_trace_abandon(old->trace);
  struct pi_thread *thread = new_state();
  pi_self = thread && pi_self == old ? thread : &stateless;
  own_state = NULL;
  if (!thread) {
    pi_warn_out_of_memory();
    return;
  }
  adopt(thread);
  thread->stack_limit = old->stack_limit;
  thread->inline_counters = old->inline_counters;
  thread->inline_arena = old->inline_arena;
}

void pi_threads_restart(void) {
  PI_CHECK(pi_holds_lock());
  bool is_left = own_state && (own_state->busy || own_state != pi_self);
  if (is_left && own_state->sources_open)
    map_blanks_for(own_state);
  for (struct pi_thread *thread = pi_threads; thread; thread = thread->next) {
    if (thread->sources_open)
      pi_counters_abandon(&thread->counters);
    thread->sources_open = false;
  }
  pi_threads = reusable = NULL;
  threads_end = &pi_threads;
  pi_thread_count = ended_bytes = 0;
  if (is_left) {
    leave_state_to_probe(own_state);
  } else if (own_state) {
    take_identity(own_state);
    own_state->summed = false;
    add_to_list(own_state);
  }
}

void pi_thread_refresh_name(struct pi_thread *thread) {
  if (thread == pi_self) {
    prctl(PR_GET_NAME, thread->name);
  } else if (!thread->ended) {
    char path[64], name[PI_THREAD_NAME_SIZE + 1];
    snprintf(path, sizeof path, "/proc/self/task/%d/comm", thread->id);
    size_t length = pi_read_small_file(path, name, sizeof name);
    if (length) {
      name[length - 1] = '\0'; /* the newline */
      memcpy(thread->name, name, length);
    }
  }
}
