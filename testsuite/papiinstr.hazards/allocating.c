/* Goes with allocator.c. The loader and libc then free and grow what they have, as they may. */
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

extern int allocator_calls;
void prepare_allocator(void);
void free_libc(void) __asm__("__libc_freeres");

static void *load(void *path) {
  void *library = dlopen(path, RTLD_NOW | RTLD_GLOBAL);
  ((void (*)(void))dlsym(library, "late"))();
  dlclose(library);
  return NULL;
}

int main(void) {
  int before = allocator_calls;
  prepare_allocator();
  char *(*volatile copy)(const char *) = strdup;
  void (*volatile release)(void *) = free;
  release(copy("text"));
  printf("%d calls before main\n%d calls of its own\n", before, allocator_calls - before);
  pthread_t thread;
  pthread_create(&thread, NULL, load, "./late.so");
  pthread_join(thread, NULL);
  free_libc();
}
