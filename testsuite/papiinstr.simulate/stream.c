/* Makes the accesses of one seed. */
#include "accesses.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

typedef uint32_t word __attribute__((aligned(1)));
typedef char vector __attribute__((vector_size(16), aligned(1)));

static __attribute__((noipa)) void stream(char *area, uint64_t seed) {
  struct access access = {seed, 0, 0};
  for (int i = 0; i < ACCESSES; i++) {
    access = next_access(access);
    char *at = area + access.offset;
    if (access.size == 1)
      (void)*(volatile char *)at;
    else if (access.size == sizeof(word))
      *(volatile word *)at = 1;
    else if (access.size == sizeof(vector))
      *(volatile vector *)at = (vector){1};
    else
      memset(at, 1, 64);
  }
}

int main(int argc, char **argv) {
  stream(mmap(NULL, (size_t)2 * AREA, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0),
         strtoul(argv[argc - 1], NULL, 10));
}
