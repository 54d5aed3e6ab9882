/* formula DERIVED POSTFIX COUNT...: prints the value, or "refused". */
#include "common/events/formula.h"

#include <inttypes.h>
#include <stdio.h>

int main(int argc, char **argv) {
  int64_t terms[16];
  for (int i = 3; i < argc; i++)
    terms[i - 3] = strtoimax(argv[i], NULL, 10);
  struct pi_formula formula;
  if (pi_formula_compile(&formula, argv[1], argv[2], (unsigned)argc - 3))
    printf("%" PRId64, pi_formula_value(&formula, terms));
  else
    printf("refused");
  return 0;
}
