/* A file of scenarios stands for a prebuilt library. The host runs the one that its argument names,
 * and hands it `work`, which is instrumented. */
#ifndef PAPIINSTR_TESTSUITE_LIB_SCENARIO_H
#define PAPIINSTR_TESTSUITE_LIB_SCENARIO_H

#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
  CANNOT_RUN = 77,
  BROKEN = 99,
};

struct scenario {
  const char *name;
  void (*run)(void);
};

/* The list ends with a null name. */
struct scenarios {
  void (**work)(void);
  const struct scenario *list;
};

#define SCENARIO(function)                                                                         \
  { #function, function }
#define SCENARIOS(...)                                                                             \
  const struct scenarios scenarios = {&work, (const struct scenario[]){__VA_ARGS__, {0}}}

#define END_UNLESS(condition, status) ((condition) ? (void)0 : (perror(#condition), exit(status)))
#define MUST(condition) END_UNLESS(condition, BROKEN)
#define NEEDS(condition) END_UNLESS(condition, CANNOT_RUN)

static inline void report_child(pid_t child) {
  int status;
  MUST(waitpid(child, &status, 0) == child);
  printf("child %s %d\n", WIFEXITED(status) ? "status" : "signal",
         WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status));
}

#endif
