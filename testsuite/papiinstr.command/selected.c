/* selected FILTER NAMES: of the names in that file, each ended by a bar, prints those that the
 * filter selects. */
#include "common/filter/filter.h"

#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  if (argc != 3)
    return 2;
  struct pi_arena arena = {.exhausted = abort};
  struct pi_filter *filter = pi_filter_new(&arena, 0);
  struct pi_filter_error error;
  if (!pi_filter_add_file(filter, argv[1], &error)) {
    fprintf(stderr, "line %u: %s\n", error.line, error.cause);
    return 1;
  }
  FILE *names = fopen(argv[2], "r");
  for (char name[100]; names && fscanf(names, "%99[^|]|", name) == 1;) {
    struct pi_filter_subject subject = {
        .name = name, .symbol = name, .signature = "", .file = "/src/app.c"};
    if (pi_filter_decide(filter, &subject).selected)
      puts(name);
  }
  return !names || fclose(names);
}
