/* Workers take job numbers from shared memory, and leave their products in one shared file. */
#include "cli/result/parallel.h"

#include "cli/base/message.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#define MOST_WORKERS 16

struct board {
  atomic_uint next_job;
  atomic_size_t file_size;
  struct product {
    size_t offset, size;
  } products[];
};

struct pool {
  const struct work *work;
  const GPtrArray *jobs;
  struct board *board;
  int file;
};

/* When it runs out, SIGPROF ends the worker. Processor time does not depend on the machine's load.
 */
static void limit_time(unsigned seconds) {
  setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_sec = seconds}, NULL);
}

__attribute__((noreturn)) static void take_jobs(const struct pool *pool) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  prctl(PR_SET_DUMPABLE, 0); /* a crash is handled, and should leave no core file */
  GString *output = g_string_new(NULL);
  for (unsigned job; (job = pool->board->next_job++) < pool->jobs->len;) {
    progress_show(pool->work->activity, job, pool->jobs->len);
    limit_time(pool->work->seconds);
    pool->work->run(pool->jobs->pdata[job], g_string_truncate(output, 0), pool->work->context);
    limit_time(0);
    size_t offset = atomic_fetch_add(&pool->board->file_size, output->len);
    if (pwrite(pool->file, output->str, output->len, (off_t)offset) == (ssize_t)output->len)
      pool->board->products[job] = (struct product){offset, output->len};
  }
  progress_clear();
  _exit(0);
}

static pid_t start_worker(const struct pool *pool) {
  pid_t worker = fork();
  if (worker < 0)
    die("cannot start a process: %s", strerror(errno));
  if (worker == 0)
    take_jobs(pool);
  return worker;
}

/* A worker that dies has used up its job, and another takes its place. Not every child is a worker:
 * a shell leaves the reader of `> >(gzip)` as one. */
static void run_pool(const struct pool *pool) {
  unsigned wanted = MIN(MIN(g_get_num_processors(), MOST_WORKERS), pool->jobs->len);
  g_autoptr(GPtrArray) workers = g_ptr_array_new();
  signal(SIGCHLD, SIG_DFL);
  for (;;) {
    while (workers->len < wanted && pool->board->next_job < pool->jobs->len)
      g_ptr_array_add(workers, GINT_TO_POINTER(start_worker(pool)));
    if (workers->len == 0)
      return;
    g_ptr_array_remove_fast(workers, GINT_TO_POINTER(wait(NULL)));
  }
}

static void collect(const struct pool *pool, const struct product *product, GString *output) {
  size_t end = output->len;
  g_string_set_size(output, end + product->size);
  if (pread(pool->file, output->str + end, product->size, (off_t)product->offset) !=
      (ssize_t)product->size)
    die("cannot read what a worker wrote: %s", strerror(errno));
}

void parallel_run(const struct work *work, GPtrArray *jobs, GString *output) {
  size_t size = sizeof(struct board) + jobs->len * sizeof(struct product);
  struct pool pool = {
      .work = work,
      .jobs = jobs,
      .board = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0),
      .file = memfd_create("products", MFD_CLOEXEC)};
  if (pool.board == MAP_FAILED || pool.file < 0)
    die("cannot share memory with workers: %s", strerror(errno));
  run_pool(&pool);
  unsigned failed = 0;
  for (unsigned job = 0; job < jobs->len; job++) {
    if (pool.board->products[job].size > 0)
      collect(&pool, &pool.board->products[job], output);
    else
      jobs->pdata[failed++] = jobs->pdata[job];
  }
  g_ptr_array_set_size(jobs, (gint)failed);
  close(pool.file);
  munmap(pool.board, size);
}
