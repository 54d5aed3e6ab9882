/* The command's measuring half, for the emulated guest. */
#include "cli/measure/run.h"
#include "cli/base/symbol.h"
#include "cli/measure/events.h"
#include "cli/measure/info.h"
#include "cli/measure/selftest.h"

#include <string.h>

/* The guest has no demangler, and runs only C. */
char *symbol_signature(const char *symbol) {
  (void)symbol;
  return strdup("");
}

int main(int argc, char **argv) {
  if (argc > 1 && strcmp(argv[1], "run") == 0)
    return command_run(argc - 1, argv + 1);
  if (argc > 1 && strcmp(argv[1], "events") == 0)
    return command_events(argc - 1, argv + 1);
  if (argc > 1 && strcmp(argv[1], "info") == 0)
    return command_info(argc - 1, argv + 1);
  if (argc > 1 && strcmp(argv[1], "selftest") == 0)
    return command_selftest(argc - 1, argv + 1);
  return 2;
}
