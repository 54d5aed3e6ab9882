/* Counts primes up to several limits. The caliper takes in the sieving and leaves out the rest. */
#include <papiinstr.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

static void sieve(bool *composite, size_t limit) {
  for (size_t prime = 2; prime * prime < limit; prime++)
    if (!composite[prime])
      for (size_t multiple = prime * prime; multiple < limit; multiple += prime)
        composite[multiple] = true;
}

static size_t count_primes(const bool *composite, size_t limit) {
  size_t primes = 0;
  for (size_t number = 2; number < limit; number++)
    primes += !composite[number];
  return primes;
}

int main(void) {
  for (size_t limit = 100000; limit <= 10000000; limit *= 10) {
    bool *composite = calloc(limit, sizeof *composite);
    if (!composite)
      return EXIT_FAILURE;
    start_caliper();
    sieve(composite, limit);
    end_caliper();
    printf("%zu primes below %zu\n", count_primes(composite, limit), limit);
    free(composite);
  }
  return EXIT_SUCCESS;
}
