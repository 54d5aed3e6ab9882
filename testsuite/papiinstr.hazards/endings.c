/* Ends in the way that its argument names, two calls deep. */
#include <assert.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

static const char *way;
static int *volatile nowhere;

#define WAY(name) (strcmp(way, name) == 0)
#define UNSEEN __attribute__((no_instrument_function))

static void at_exit(void) {
  puts("handler");
}

__attribute__((destructor)) static void destructor(void) {
  puts("destructor");
}

UNSEEN static void reraise(int number) {
  signal(number, SIG_DFL);
  raise(number);
}

UNSEEN static void raise_again(int number) {
  raise(number);
}

UNSEEN static void ignore(int number) {
  (void)number;
}

UNSEEN static int overflow(int depth) {
  volatile char frame[4096];
  frame[0] = (char)depth;
  return depth < 0 ? 0 : overflow(depth + 1) + frame[0];
}

UNSEEN static void prepare(void) {
  if (WAY("reraise"))
    signal(SIGTERM, reraise);
  if (WAY("one-shot"))
    sigaction(SIGTERM, &(struct sigaction){.sa_handler = raise_again, .sa_flags = SA_RESETHAND},
              NULL);
  if (WAY("handled"))
    printf("%d\n", signal(SIGTERM, ignore) == SIG_DFL);
  if (WAY("handled-abort") || WAY("handled-assert"))
    signal(SIGABRT, ignore);
  fflush(stdout);
}

static void end(void) {
  if (WAY("exit"))
    exit(3);
  if (WAY("_exit"))
    _exit(4);
  if (WAY("quick_exit"))
    quick_exit(5);
  if (WAY("exec") || WAY("failed-exec"))
    execlp(WAY("exec") ? "echo" : "/nonexistent", "echo", "replaced", (char *)NULL);
  if (WAY("abort") || WAY("handled-abort"))
    abort();
  assert(!WAY("handled-assert"));
  if (WAY("exit_group"))
    syscall(SYS_exit_group, 6);
  if (WAY("crash"))
    *nowhere = 1;
  if (WAY("overflow"))
    overflow(0);
  if (WAY("interrupt"))
    kill(getpid(), SIGINT);
  if (WAY("terminate") || WAY("reraise") || WAY("one-shot") || WAY("handled"))
    kill(getpid(), SIGTERM);
}

static void middle(void) {
  usleep(2000);
  end();
  puts("went on");
}

int main(int argc, char **argv) {
  way = argv[argc - 1];
  atexit(at_exit);
  prepare();
  middle();
}
