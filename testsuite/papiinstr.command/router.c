/* router N: routes 3000 packets on each of two threads; every Nth takes the slow path. */
#include <pthread.h>
#include <stdlib.h>

static _Thread_local volatile unsigned sink;
static long period;

static unsigned checksum(unsigned packet) {
  return packet * 31;
}

static void resolve(void) {
  for (unsigned i = 0; i < 20; i++)
    sink += i;
}

static void route(unsigned packet) {
  if (packet % period == 0)
    resolve();
  else
    sink += checksum(packet);
#ifdef LOGGING
  if (packet == 7)
    sink = 0;
#endif
}

static void *serve(void *unused) {
  for (unsigned packet = 0; packet < 3000; packet++)
    route(packet);
  return unused;
}

int main(int argc, char **argv) {
  period = argc > 1 ? strtol(argv[1], NULL, 10) : 1;
  pthread_t thread;
  pthread_create(&thread, NULL, serve, NULL);
  serve(NULL);
  return pthread_join(thread, NULL);
}
