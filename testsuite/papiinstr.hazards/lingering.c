/* A thread goes on calling while exit flushes a slow stream, after the results are written. */
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

static long steps;

static void step(void) {
  __atomic_fetch_add(&steps, 1, __ATOMIC_RELAXED);
}

static void *spin(void *unused) {
  for (;;)
    step();
  return unused;
}

__attribute__((no_instrument_function)) static ssize_t
wait_for_steps(void *cookie, const char *text, size_t size) {
  (void)cookie, (void)text;
  long enough = __atomic_load_n(&steps, __ATOMIC_RELAXED) + 20000;
  while (__atomic_load_n(&steps, __ATOMIC_RELAXED) < enough)
    usleep(100);
  return (ssize_t)size;
}

int main(void) {
  pthread_t thread;
  pthread_create(&thread, NULL, spin, NULL);
  wait_for_steps(NULL, NULL, 0);
  fputs("late", fopencookie(NULL, "w", (cookie_io_functions_t){.write = wait_for_steps}));
}
