#include "runtime/thread.h"

#include "runtime/guard.h"
#include "runtime/message.h"
#include "runtime/output/files.h"
#include "runtime/probes/frames.h"
#include "runtime/process/signals.h"

#include <errno.h>
#include <linux/membarrier.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum {
  /* Threads get rows of their own until there are this many, or those that ended hold this much. */
  MOST_OWN_ROWS = 2048,
  MOST_ENDED_BYTES = 256 << 20,
  /* Thread-local destructors may be instrumented, so ours waits a round. It does not wait for the
   * last round, in which the sanitizers take their own state down. */
  DESTRUCTOR_ROUNDS = 2,
  HOLD_PAUSE_NS = 20000,
  /* A thread that is busy for longer was stopped inside a probe, or jumped out of one. */
  HOLD_PAUSES = 20000,
};

static struct pi_thread unborn = {.busy = PI_BUSY_FOR_CERTAIN};
static struct pi_thread stateless = {.busy = PI_BUSY_FOR_CERTAIN};

_Thread_local struct pi_thread *pi_self = &unborn;
struct pi_thread *pi_threads;
uint64_t pi_thread_count;

static struct pi_thread **threads_end = &pi_threads;
static struct pi_thread *reusable;
static size_t ended_bytes;
static pthread_key_t end_key;
static bool has_end_key, has_membarrier;

struct pi_thread *pi_thread_existing(void) {
  return pi_self == &unborn || pi_self == &stateless ? NULL : pi_self;
}

struct pi_thread *pi_thread_set_aside(void) {
  struct pi_thread *thread = pi_self;
  pi_self = &stateless;
  return thread;
}

static void end_thread(void *state) {
  struct pi_thread *thread = state;
  pi_close_all();
  if (++thread->destructor_rounds < DESTRUCTOR_ROUNDS) {
    pthread_setspecific(end_key, thread);
    return;
  }
  struct pi_guard guard;
  pi_lock(&guard);
  pi_thread_refresh_name(thread);
  pi_self = &stateless;
  pi_stop_measuring(thread);
  pi_signal_stack_remove(thread->signal_stack);
  thread->ended = true;
  if (thread->summed) {
    thread->next_reusable = reusable;
    reusable = thread;
  } else {
    ended_bytes += thread->arena.mapped + thread->inline_arena.mapped;
  }
  pi_unlock(&guard);
}

static bool register_membarrier(void) {
  return syscall(SYS_membarrier, MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED, 0, 0) == 0;
}

void pi_threads_start(void) {
  has_end_key = pthread_key_create(&end_key, end_thread) == 0;
  has_membarrier = register_membarrier();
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
  *thread = (struct pi_thread)PI_EMPTY_THREAD;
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
  thread->index = pi_thread_count++;
  thread->id = (pid_t)syscall(SYS_gettid);
}

static void adopt(struct pi_thread *thread) {
  take_identity(thread);
  thread->ended = false;
  thread->destructor_rounds = 0;
  /* glibc keeps a thread's descriptor just above its stack. Nothing is above the main stack. */
  thread->stack_limit = thread->id == getpid() ? UINTPTR_MAX : (uintptr_t)pthread_self();
  thread->signal_stack = pi_signal_stack_install();
  if (has_end_key)
    pthread_setspecific(end_key, thread);
}

struct pi_thread *pi_thread_get(void) {
  if (pi_self != &unborn)
    return pi_thread_existing();
  struct pi_guard guard;
  pi_lock(&guard);
  if (pi_self == &unborn) { /* a signal handler may have come first */
    pi_self = &stateless;
    struct pi_thread *thread = take_reusable();
    if (thread || (thread = new_state())) {
      adopt(thread);
      pi_self = thread;
    } else {
      pi_warn_out_of_memory();
    }
  }
  pi_unlock(&guard);
  return pi_thread_existing();
}

void pi_threads_restart(void) {
  for (struct pi_thread *thread = pi_threads; thread; thread = thread->next) {
    if (thread->counters_open)
      pi_counters_abandon(&thread->counters);
    thread->counters_open = false;
  }
  pi_threads = reusable = NULL;
  threads_end = &pi_threads;
  pi_thread_count = ended_bytes = 0;
  has_membarrier = register_membarrier();
  struct pi_thread *thread = pi_thread_existing();
  if (!thread)
    return;
  take_identity(thread);
  thread->summed = false;
  add_to_list(thread);
}

static void pause_briefly(void) {
  nanosleep(&(struct timespec){.tv_nsec = HOLD_PAUSE_NS}, NULL);
}

void pi_thread_hold(struct pi_thread *thread) {
  if (thread->ended || thread == pi_self)
    return;
  __atomic_fetch_or(&thread->hold, PI_HELD_BY_WRITER, __ATOMIC_SEQ_CST);
  /* A probe stores `busy` and then loads `hold`, with no fence between them. This is that fence. */
  if (!has_membarrier || syscall(SYS_membarrier, MEMBARRIER_CMD_PRIVATE_EXPEDITED, 0, 0) != 0)
    pause_briefly();
  for (int pauses = 0; pauses < HOLD_PAUSES; pauses++) {
    if (!__atomic_load_n(&thread->busy, __ATOMIC_ACQUIRE) ||
        __atomic_load_n(&thread->waits_for_lock, __ATOMIC_ACQUIRE))
      return;
    pause_briefly();
  }
}

void pi_thread_release(struct pi_thread *thread) {
  __atomic_fetch_and(&thread->hold, ~(unsigned)PI_HELD_BY_WRITER, __ATOMIC_RELEASE);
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
