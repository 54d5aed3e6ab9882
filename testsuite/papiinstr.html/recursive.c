/* fib calls itself; is_even and is_odd call each other; start recurses and has no timed caller. */
#include <pthread.h>

static int is_odd(int n);

static int is_even(int n) {
  return n == 0 || is_odd(n - 1);
}

static int is_odd(int n) {
  return n != 0 && is_even(n - 1);
}

static int fib(int n) {
  return n < 2 ? n : fib(n - 1) + fib(n - 2);
}

static void *start(void *again) {
  return again ? start(NULL) : NULL;
}

int main(void) {
  pthread_t thread;
  return pthread_create(&thread, NULL, start, &thread) || pthread_join(thread, NULL) ||
         fib(20) != 6765 || !is_even(100);
}
