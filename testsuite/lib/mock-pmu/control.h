/* How a test program works the mock PMU. Anywhere else these do nothing. */
#ifndef PAPIINSTR_TESTSUITE_LIB_MOCK_PMU_CONTROL_H
#define PAPIINSTR_TESTSUITE_LIB_MOCK_PMU_CONTROL_H

#include <unistd.h>

/* Numbers of system calls that no kernel has. */
enum {
  MOCK_PMU_ADVANCE =
      100000,      /* every counter that is running for this thread goes up by that much */
  MOCK_PMU_MOVE,   /* the thread moves to that kind of core */
  MOCK_PMU_OCCUPY, /* another profiler takes all counters (1), or gives them back (0) */
};

#define mock_pmu(order, argument) syscall(MOCK_PMU_##order, (long)(argument))

#endif
