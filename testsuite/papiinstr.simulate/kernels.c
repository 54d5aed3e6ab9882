/* Kernels whose figures follow by arithmetic, for the model L1=32K/8,L2=256K/8,L3=2M/16,TLB=64/4.
 * Each works on memory of its own, which nothing has touched. */
#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

#define KERNEL static __attribute__((noipa))

enum {
  K = 1024,
  LINE = 64,
  PAGE = 4 * K,
  AREA = 16 * K * K,
};

static char *fresh(void) {
  return mmap(NULL, AREA + PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

static inline __attribute__((always_inline, no_instrument_function)) void
walk(const volatile char *at, long count, long step, int rounds) {
  for (; rounds; rounds--)
    for (long i = 0; i < count; i++)
      (void)at[i * step];
}

KERNEL void fits_in_l1(char *at) {
  walk(at, 16 * K / LINE, LINE, 10);
}

KERNEL void fits_in_l2(char *at) {
  walk(at, 128 * K / LINE, LINE, 10);
}

KERNEL void fits_in_l3(char *at) {
  walk(at, K * K / LINE, LINE, 10);
}

KERNEL void fits_nowhere(char *at) {
  walk(at, 4 * K * K / LINE, LINE, 3);
}

KERNEL void fills_a_set(char *at) {
  walk(at, 8, PAGE, 100);
}

KERNEL void overfills_a_set(char *at) {
  walk(at, 9, PAGE, 100);
}

KERNEL void overfills_the_tlb(char *at) {
  walk(at, 80, PAGE + LINE, 100);
}

KERNEL long one_load(const long *at) {
  return *at;
}

KERNEL long crosses_lines(const char *at) {
  long value;
  memcpy(&value, at + LINE - 4, sizeof value);
  return value;
}

KERNEL void adds_atomically(atomic_long *at) {
  for (int i = 0; i < 100; i++)
    atomic_fetch_add(&at[i * LINE / sizeof *at], 1);
}

struct block {
  char bytes[PAGE];
};

KERNEL void copies_a_block(struct block *at) {
  at[1] = at[0];
}

KERNEL void copies_memory(char *at, size_t size) {
  memcpy(at + size, at, size);
}

KERNEL void sets_memory(char *at, size_t size) {
  memset(at, 'x', size);
}

KERNEL size_t measures_a_string(const char *at) {
  return strlen(at);
}

KERNEL int compares_until_they_differ(const char *one, const char *other) {
  return memcmp(one, other, AREA);
}

KERNEL void adds_vectors(float *restrict to, const float *restrict from) {
  for (int i = 0; i < 4 * K; i++)
    to[i] += from[i];
}

static volatile int sink;

KERNEL void branches(uint64_t random, uint64_t bit) {
  for (int i = 0; i < 10000; i++) {
    random = random * 6364136223846793005U + 1;
    if (random & bit)
      sink = i;
  }
}

KERNEL void branches_at_random(void) {
  branches(1, UINT64_C(1) << 62);
}

KERNEL void branches_in_turn(void) {
  branches(1, 1);
}

KERNEL void *on_another_thread(void *at) {
  walk(at, 100, LINE, 2);
  return NULL;
}

int main(void) {
  fits_in_l1(fresh());
  fits_in_l2(fresh());
  fits_in_l3(fresh());
  fits_nowhere(fresh());
  fills_a_set(fresh());
  overfills_a_set(fresh());
  overfills_the_tlb(fresh());
  long sum = one_load((long *)fresh()) + crosses_lines(fresh());
  adds_atomically((atomic_long *)fresh());
  copies_a_block((struct block *)fresh());
  copies_memory(fresh(), 1000 * LINE);
  char *text = fresh();
  sets_memory(text, 2000 * LINE - 1);
  sum += (long)measures_a_string(text);
  char *other = fresh();
  other[10 * LINE - 1] = 1;
  fits_in_l2(fresh());
  sum += compares_until_they_differ(fresh(), other) < 0;
  adds_vectors((float *)fresh(), (float *)fresh());
  branches_at_random();
  branches_in_turn();
  char *shared = fresh();
  for (int i = 0; i < 3; i++) {
    pthread_t thread;
    pthread_create(&thread, NULL, on_another_thread, shared);
    pthread_join(thread, NULL);
  }
  printf("%ld\n", sum);
}
