/* Closes the first of two libraries that see each other's names. */
#include <dlfcn.h>
#include <stdio.h>

int main(void) {
  void *first = dlopen("./first.so", RTLD_NOW | RTLD_GLOBAL);
  if (!first || !dlopen("./second.so", RTLD_NOW | RTLD_GLOBAL))
    return 1;
  dlclose(first);
  puts("closed");
}
