/* Calls `work` once, and then runs a scenario. With LOADS it opens their library first. */
#include "testsuite/lib/scenario.h"

#include <dlfcn.h>
#include <string.h>

extern const struct scenarios scenarios;

static void work(void) {}

int main(int argc, char **argv) {
#ifdef LOADS
  void *library = dlopen("./libscenarios.so", RTLD_NOW | RTLD_DEEPBIND);
  MUST(library);
  const struct scenarios *all = dlsym(library, "scenarios");
#else
  const struct scenarios *all = &scenarios;
#endif
  setvbuf(stdout, NULL, _IONBF, 0);
  *all->work = work;
  work();
  const struct scenario *scenario = all->list;
  while (scenario->name && strcmp(scenario->name, argv[argc - 1]) != 0)
    scenario++;
  MUST(scenario->name);
  scenario->run();
}
