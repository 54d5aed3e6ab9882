/* An instrumented malloc, which the dynamic linker and the runtime's start-up also call. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
  HEADER = 16
};

static _Alignas(HEADER) char heap[64 << 20];
static size_t used;
static int calls;

#define UNSEEN __attribute__((no_instrument_function))

__attribute__((noinline)) void *malloc(size_t size) {
  calls++;
  char *block = heap + used + HEADER;
  used += HEADER + (size + HEADER - 1) / HEADER * HEADER;
  memcpy(block - HEADER, &size, sizeof size);
  return block;
}

UNSEEN void free(void *block) {
  (void)block;
}

UNSEEN void *calloc(size_t count, size_t size) {
  return malloc(count * size);
}

UNSEEN void *realloc(void *old, size_t size) {
  size_t old_size = 0;
  if (old)
    memcpy(&old_size, (char *)old - HEADER, sizeof old_size);
  void *block = malloc(size);
  return old ? memcpy(block, old, old_size < size ? old_size : size) : block;
}

int main(void) {
  for (int i = 0; i < 100; i++) {
    void *volatile block = malloc(10);
    free(block);
  }
  char line[32];
  _exit(write(STDERR_FILENO, line, (size_t)snprintf(line, sizeof line, "calls: %d\n", calls)) < 0);
}
