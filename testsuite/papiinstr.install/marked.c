#include <papiinstr.h>
#include <perf_counters.h>

int main(void) {
  papiinstr_begin("marked");
  papiinstr_end("marked");
  return 0;
}
