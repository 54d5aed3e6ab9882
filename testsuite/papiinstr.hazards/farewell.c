/* A library that prints its NAME when it is unloaded. */
#include <stdio.h>

#ifndef NAME
#define NAME library
#endif
#define QUOTED(name) #name
#define TEXT(name) QUOTED(name)

__attribute__((destructor)) static void farewell(void) {
  puts(TEXT(NAME));
}
