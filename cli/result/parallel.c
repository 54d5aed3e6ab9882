/* Parsing is nearly all the cost of a large sum. A sum is itself a result, so each worker process
 * writes the sum of a share of the directories, and those few are then summed. */
#include "cli/base/message.h"
#include "cli/result/result.h"

#include <errno.h>
#include <ftw.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define MOST_WORKERS 8 /* each holds a whole sum in memory */
#define SMALLEST_SHARE 32

static char *scratch;

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
  (void)status, (void)kind, (void)walk;
  return remove(path);
}

static void remove_scratch(void) {
  nftw(scratch, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
}

static pid_t start_worker(const GPtrArray *directories, unsigned worker, unsigned workers,
                          const char *output) {
  pid_t pid = mkdir(output, 0700) == 0 ? fork() : -1;
  if (pid < 0)
    say("cannot start a worker: %s", strerror(errno));
  if (pid != 0)
    return pid;
  GPtrArray *share = g_ptr_array_new();
  size_t count = directories->len;
  for (size_t i = count * worker / workers; i < count * (worker + 1) / workers; i++)
    g_ptr_array_add(share, directories->pdata[i]);
  result_write(result_load(share, LOAD_ALL), output);
  _exit(EXIT_SUCCESS);
}

/* A worker that exits with an error has named the cause itself. */
static bool succeeds(pid_t worker) {
  int status;
  if (worker < 0 || waitpid(worker, &status, 0) != worker)
    return false;
  if (WIFSIGNALED(status))
    say("a worker was ended by a signal: %s", strsignal(WTERMSIG(status)));
  return status == 0;
}

struct result *result_load_in_parallel(const GPtrArray *directories) {
  unsigned workers = MIN(g_get_num_processors(), directories->len / SMALLEST_SHARE);
  workers = MIN(workers, MOST_WORKERS);
  if (workers < 2)
    return result_load(directories, LOAD_ALL);
  GError *error = NULL;
  scratch = g_dir_make_tmp("papiinstr-XXXXXX", &error);
  if (!scratch)
    die("%s", error->message);
  signal(SIGCHLD, SIG_DFL);
  g_autoptr(GPtrArray) sums = g_ptr_array_new_with_free_func(g_free);
  pid_t pids[MOST_WORKERS];
  for (unsigned i = 0; i < workers; i++) {
    g_ptr_array_add(sums, g_strdup_printf("%s/%u", scratch, i));
    pids[i] = start_worker(directories, i, workers, sums->pdata[i]);
  }
  atexit(remove_scratch); /* not before the forks, or a worker that fails would run it */
  bool complete = true;
  for (unsigned i = 0; i < workers; i++)
    complete &= succeeds(pids[i]);
  if (!complete)
    exit(EXIT_FAILURE);
  return result_load(sums, LOAD_ALL);
}
