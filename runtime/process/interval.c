#include "runtime/process/interval.h"

#include "runtime/base/message.h"
#include "runtime/base/open.h"
#include "runtime/base/options.h"
#include "runtime/base/seccomp.h"
#include "runtime/output/results.h"

#include <errno.h>
#include <pthread.h>
#include <string.h>
#include <time.h>

enum {
  LONGEST_SLEEP_NS = 100000000,
  THREADS_FIELD = 20, /* in /proc/self/stat; the state is field 3 */
};

/* After pthread_exit in main, the process ends with its last thread, and ours must not count. */
static bool is_last_thread(void) {
  char stat[1024];
  pi_read_small_file("/proc/self/stat", stat, sizeof stat);
  const char *field = strrchr(stat, ')');
  if (!field || strncmp(field, ") Z ", 4) != 0)
    return false;
  for (int number = 2; field && number < THREADS_FIELD; number++)
    field = strchr(field + 1, ' ');
  return field && strncmp(field, " 2 ", 3) == 0;
}

static void *write_now_and_then(void *unused) {
  (void)unused;
  pi_seccomp_start_free();
  for (;;) {
    for (uint64_t left = pi_options.interval_ns, step; left; left -= step) {
      step = left < LONGEST_SLEEP_NS ? left : LONGEST_SLEEP_NS;
      nanosleep(&(struct timespec){.tv_nsec = (long)step}, NULL);
      if (is_last_thread())
        return NULL;
    }
    pi_write_results(PI_STILL_RUNNING, "running");
  }
}

void pi_interval_start(void) {
  if (!pi_options.interval_ns)
    return;
  pthread_t thread;
  int error_number =
      pi_confined() ? EPERM : pthread_create(&thread, NULL, write_now_and_then, NULL);
  if (error_number)
    pi_warn("PAPIINSTR_INTERVAL is ignored: cannot start a thread: %s",
            pi_error_text(error_number));
  else
    pthread_detach(thread);
}
