/* Ways to make many calls of `step`; the first argument picks one. It prints what it saw. */
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
  MANY = 100000, /* more than a ring holds */
  FEW = 20000    /* several buffers, and less than a ring */
};

__attribute__((noinline)) void step(void) {
  __asm__ volatile("");
}

static void steps(long count) {
  for (long i = 0; i < count; i++)
    step();
}

static void *work(void *count) {
  steps((long)count);
  return NULL;
}

static void count_own_writes(void) {
  char text[512] = "";
  steps(FEW);
  int file = open("/proc/thread-self/io", O_RDONLY);
  if (read(file, text, sizeof text - 1) > 0)
    printf("%ld", strtol(strstr(text, "wchar:") + strlen("wchar:"), NULL, 10));
}

static void run_threads(void) {
  pthread_t threads[20]; /* more than get a long ring */
  for (int i = 0; i < 20; i++)
    pthread_create(&threads[i], NULL, work, (void *)(long)(i ? FEW : MANY));
  for (int i = 0; i < 20; i++)
    pthread_join(threads[i], NULL);
}

static void fork_midway(void) {
  steps(MANY);
  pid_t child = fork();
  steps(child ? FEW : MANY + 1);
  if (child)
    waitpid(child, NULL, 0);
}

void try_exec(const char *program) {
  steps(MANY);
  execl(program, program, (char *)NULL);
}

static void reuse_descriptors(void) {
  for (int round = 0; round < 10; round++) {
    steps(FEW);
    for (int fd = 3; fd < 8192; fd++)
      close(fd);
    printf("%d ", open("mine", O_WRONLY | O_CREAT, 0666));
  }
}

static void await_signal(void) {
  sigset_t set;
  int number = 0;
  sigemptyset(&set);
  sigaddset(&set, SIGUSR1);
  sigprocmask(SIG_BLOCK, &set, NULL);
  steps(MANY);
  kill(getpid(), SIGUSR1);
  sigwait(&set, &number);
  printf("%d", number);
  fflush(stdout);
  raise(SIGTERM);
}

static void leave_first(void) {
  pthread_t thread;
  printf("flushed at exit");
  pthread_create(&thread, NULL, work, (void *)MANY);
  pthread_exit(NULL);
}

int main(int argc, char **argv) {
  const char *way = argc > 1 ? argv[1] : "";
  if (strcmp(way, "writes") == 0)
    count_own_writes();
  if (strcmp(way, "threads") == 0)
    run_threads();
  if (strcmp(way, "fork") == 0)
    fork_midway();
  if (strcmp(way, "exec") == 0) {
    try_exec("/nonexistent");
    try_exec("/bin/true");
  }
  if (strcmp(way, "descriptors") == 0)
    reuse_descriptors();
  if (strcmp(way, "signal") == 0)
    await_signal();
  if (strcmp(way, "pthread_exit") == 0)
    leave_first();
  if (strcmp(way, "unshare") == 0) {
    steps(MANY);
    printf("%d", unshare(CLONE_NEWUSER));
    steps(MANY);
  }
}
