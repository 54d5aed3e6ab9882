#include "runtime/process/own_thread.h"

#include "common/events/fds.h"
#include "common/request.h"
#include "runtime/base/guard.h"
#include "runtime/base/identity.h"
#include "runtime/base/message.h"
#include "runtime/base/monotonic.h"
#include "runtime/base/open.h"
#include "runtime/base/options.h"
#include "runtime/base/seccomp.h"
#include "runtime/output/results.h"
#include "runtime/output/traces.h"
#include "runtime/process/needs.h"
#include "runtime/process/requests.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum {
  STOP_NAP_NS = 200000,
  MOST_STOP_NAPS = 10000,
};

/* A thread runs for as long as its number is the wanted one; 0 is none. */
static uintptr_t wanted, started;
static pid_t thread_id;
static bool starter_is_confined;
static uint64_t origin; /* when it was first started, here or in an ancestor */

/* After pthread_exit in main, the process ends with its last thread, and ours must not count. This
 * opens nothing, which would take the descriptor that the program expects next. Without /proc,
 * threads cannot be counted, and ours leaves with the first. */
static bool is_last_thread(void) {
  struct stat tasks, root;
  if (stat("/proc/self/task", &tasks) == 0) /* it has two links, and one for each thread */
    return tasks.st_nlink <= 4 && stat("/proc/self/root", &root) != 0 && errno == ENOENT;
  void *robust_list;
  size_t size;
  return syscall(SYS_get_robust_list, getpid(), &robust_list, &size) == 0 && !robust_list;
}

static bool takes_requests(void) {
  return pi_options.interval_ns || pi_options.paused;
}

/* Snapshots fall on multiples of the interval, in forked children on their parent's, so that a
 * window means the same in all. One that would come right after a slow one is left out. */
static uint64_t next_snapshot(uint64_t now) {
  uint64_t interval = pi_options.interval_ns;
  return interval ? origin + ((now - origin + interval / 2) / interval + 1) * interval : UINT64_MAX;
}

static void *serve(void *number) {
  if (!starter_is_confined)
    pi_seccomp_start_free();
  __atomic_store_n(&thread_id, (pid_t)syscall(SYS_gettid), __ATOMIC_RELEASE);
  /* So that waking it never takes the core from a thread of the program. */
  syscall(SYS_sched_setscheduler, 0, SCHED_BATCH, &(struct sched_param){0});
  uint64_t now = pi_monotonic_ns();
  for (uint64_t snapshot_at = next_snapshot(now), look_at = now + PI_REQUEST_PERIOD_NS;;) {
    if (!pi_traces_serve(snapshot_at < look_at ? snapshot_at : look_at) || is_last_thread() ||
        __atomic_load_n(&wanted, __ATOMIC_ACQUIRE) != (uintptr_t)number)
      break;
    now = pi_monotonic_ns();
    if (now >= snapshot_at) {
      pi_write_kept_snapshot("");
      snapshot_at = next_snapshot(pi_monotonic_ns());
    }
    if (now < look_at)
      continue;
    if (takes_requests()) {
      pi_invite_requests();
      pi_serve_request();
    }
    look_at = pi_monotonic_ns() + PI_REQUEST_PERIOD_NS;
  }
  return NULL;
}

/* With a second thread, the kernel takes milliseconds to make room for a high descriptor, and the
 * first snapshot would have the lock meanwhile. */
static void grow_descriptor_table(void) {
  int fd = pi_open_file("/", O_PATH), high = fcntl(fd, F_DUPFD_CLOEXEC, pi_first_high_fd());
  if (high >= 0)
    close(high);
  if (fd >= 0)
    close(fd);
}

void pi_own_thread_start(void) {
  if (!takes_requests() && !pi_traces_are_on())
    return;
  struct pi_guard guard;
  pi_guard_begin(&guard);
  if (takes_requests())
    grow_descriptor_table();
  pthread_t thread;
  origin = origin ? origin : pi_monotonic_ns();
  __atomic_store_n(&thread_id, 0, __ATOMIC_RELAXED);
  __atomic_store_n(&wanted, ++started, __ATOMIC_RELEASE);
  starter_is_confined = pi_confined();
  int error_number = pi_needs_are_met(PI_TO_RUN_THREAD, NULL)
                         ? pthread_create(&thread, NULL, serve, (void *)started)
                         : EPERM;
  if (error_number)
    __atomic_store_n(&wanted, 0, __ATOMIC_RELEASE);
  else
    pthread_detach(thread);
  if (error_number && pi_options.interval_ns)
    pi_warn("PAPIINSTR_INTERVAL is ignored: cannot start a thread: %s",
            pi_error_text(error_number));
  else if (error_number && takes_requests())
    pi_warn("papiinstr ctl cannot steer this process: cannot start a thread: %s",
            pi_error_text(error_number));
  else if (error_number)
    pi_note("traced threads wrote their own traces: cannot start a thread: %s",
            pi_error_text(error_number));
  pi_guard_end(&guard);
}

/* A thread counts for the kernel a little longer than pthread_join would wait. */
bool pi_own_thread_stop(void) {
  if (!pi_process_is_ours() || !__atomic_exchange_n(&wanted, 0, __ATOMIC_ACQ_REL))
    return false;
  int error_number = errno;
  pi_traces_interrupt();
  for (int naps = 0; naps < MOST_STOP_NAPS; naps++) {
    pid_t id = __atomic_load_n(&thread_id, __ATOMIC_ACQUIRE);
    if (id && syscall(SYS_tgkill, pi_process.id, id, 0) != 0)
      break;
    nanosleep(&(struct timespec){.tv_nsec = STOP_NAP_NS}, NULL);
  }
  errno = error_number;
  return true;
}
