/* One thread is in dlopen, in the constructor of a library (GATE) that an instrumented one
 * (LIBRARY) needs. It stays there until the main thread has been through its first region. */
#include <dlfcn.h>
#include <papiinstr.h>
#include <pthread.h>

#if defined GATE

extern pthread_barrier_t meeting;

__attribute__((constructor)) static void hold_the_loader(void) {
  pthread_barrier_wait(&meeting);
  pthread_barrier_wait(&meeting);
}

#elif defined LIBRARY

__attribute__((constructor, noipa)) static void work(void) {
  __asm__ volatile("");
}

#else

pthread_barrier_t meeting;

static void *load(void *path) {
  return dlopen(path, RTLD_NOW);
}

int main(void) {
  pthread_t thread;
  void *library;
  pthread_barrier_init(&meeting, NULL, 2);
  pthread_create(&thread, NULL, load, "./library.so");
  pthread_barrier_wait(&meeting);
  papiinstr_begin("first");
  papiinstr_end("first");
  pthread_barrier_wait(&meeting);
  return pthread_join(thread, &library) != 0 || !library;
}

#endif
