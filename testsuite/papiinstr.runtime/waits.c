/* Functions that work, sleep and give way, each for a known least time. With an argument, the
 * kernel refuses perf_event_open from then on, and this program is run again. */
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stddef.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define UNSEEN __attribute__((no_instrument_function))

enum {
  MS = 1000000
};

static atomic_bool rival_may_start, rival_is_done;
static sem_t idle_has_begun;

UNSEEN static long cpu_ns(void) {
  struct timespec time;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return time.tv_sec * 1000 * MS + time.tv_nsec;
}

UNSEEN static void burn(long ns) {
  for (long start = cpu_ns(); cpu_ns() - start < ns;)
    continue;
}

static void works(void) {
  burn(10 * MS);
}

static void sleeps(void) {
  usleep(20000);
}

static void both(int sleeping) {
  if (sleeping)
    usleep(20000);
  else
    burn(10 * MS);
}

/* More switches than the ring has room for, between two probes. */
static void naps(void) {
  for (int i = 0; i < 500; i++)
    usleep(100);
  burn(10 * MS);
}

static void outer(void) {
  works();
  sleeps();
  both(0);
  both(1);
}

UNSEEN static void *rival(void *unused) {
  while (!rival_may_start)
    sched_yield();
  burn(20 * MS);
  rival_is_done = 1;
  return unused;
}

static void gives_way(void) {
  rival_may_start = 1;
  while (!rival_is_done)
    sched_yield();
}

static void *idle(void *unused) {
  sem_post(&idle_has_begun);
  pause();
  return unused;
}

static int there[2], back[2];

UNSEEN static void *echo(void *unused) {
  for (char byte; read(there[0], &byte, 1) == 1 && write(back[1], &byte, 1) == 1;)
    continue;
  return unused;
}

static int waits_briefly(void) {
  char byte = 0;
  return write(there[1], &byte, 1) == 1 && read(back[0], &byte, 1) == 1;
}

static void works_between(void) {
  burn(MS / 5);
}

static void converses(void) {
  pthread_t thread;
  if (pipe(there) || pipe(back) || pthread_create(&thread, NULL, echo, NULL))
    return;
  for (int round = 0; round < 100; round++) {
    for (int i = 0; i < 100; i++)
      waits_briefly();
    works_between();
  }
}

UNSEEN static int refuse_perf_events(void) {
  struct sock_filter rules[] = {
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_perf_event_open, 0, 1),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EACCES),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
  };
  return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) ||
         prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){4, rules});
}

UNSEEN int main(int argc, char **argv) {
  if (argc > 1)
    return refuse_perf_events() || execv(argv[1], argv + 1);
  cpu_set_t one;
  CPU_ZERO(&one);
  CPU_SET(sched_getcpu(), &one);
  sched_setaffinity(0, sizeof one, &one);
  pthread_t thread;
  sem_init(&idle_has_begun, 0, 0);
  pthread_create(&thread, NULL, idle, NULL);
  sem_wait(&idle_has_begun);
  outer();
  naps();
  converses();
  pthread_create(&thread, NULL, rival, NULL);
  gives_way();
  pthread_join(thread, NULL);
}
