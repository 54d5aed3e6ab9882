/* Small functions, called often. Built plain with -DORACLE, it prints what PAPI reads around the
 * same calls. */
#include "testsuite/lib/workload.h"

#include <stdio.h>

enum {
  CALLS = 1000
};

#define MEASURED __attribute__((noipa))

static volatile int sink;

MEASURED void tiny(void) {
  spin(10);
}

MEASURED void middle(void) {
  tiny();
  spin(50);
  tiny();
  sink = 1;
}

MEASURED void forked(int turn) {
  if (turn % 2)
    spin(100);
  else
    spin(300);
  sink = 2;
}

MEASURED void calls_tiny(void) {
  for (int turn = 0; turn < CALLS; turn++)
    tiny();
}

MEASURED void calls_middle(void) {
  for (int turn = 0; turn < CALLS; turn++)
    middle();
}

MEASURED void calls_forked(int parity) {
  for (int turn = 0; turn < CALLS; turn++)
    forked(parity);
}

#ifdef ORACLE
#include <papi.h>

static int events = PAPI_NULL;

#define RUN(name, call)                                                                            \
  do {                                                                                             \
    long long first, before, after;                                                                \
    PAPI_read(events, &first);                                                                     \
    PAPI_read(events, &before);                                                                    \
    call;                                                                                          \
    PAPI_read(events, &after);                                                                     \
    printf("%s: %lld\n", name, after - before - (before - first));                                 \
  } while (0)
#else
#define RUN(name, call) call
#endif

__attribute__((no_instrument_function)) int main(void) {
#ifdef ORACLE
  long long warm;
  if (PAPI_library_init(PAPI_VER_CURRENT) != PAPI_VER_CURRENT || PAPI_create_eventset(&events) ||
      PAPI_add_event(events, PAPI_TOT_INS) || PAPI_start(events) || PAPI_read(events, &warm))
    return 1;
#endif
  RUN("calls_tiny", calls_tiny());
  RUN("calls_middle", calls_middle());
  RUN("odd", calls_forked(1));
  RUN("even", calls_forked(0));
}
