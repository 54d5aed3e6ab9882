/* Loads, calls and unloads a library as often as its argument says. */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

int main(int argc, char **argv) {
  long sum = 0;
  for (long turns = strtol(argv[argc - 1], NULL, 10); turns; turns--) {
    void *library = dlopen(turns % 2 ? "./odd.so" : "./even.so", RTLD_NOW);
    sum += ((int (*)(void))dlsym(library, "entry"))();
    dlclose(library);
  }
  struct rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  printf("sum: %ld\nkilobytes: %ld\n", sum, usage.ru_maxrss);
}
