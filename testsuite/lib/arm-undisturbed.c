/* undisturbed PID: from now on nothing preempts that process or its children. A call that is
 * preempted takes a longer way through the probes, which an exact count of instructions shows. */
#include <sched.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  struct sched_param lowest = {.sched_priority = 1};
  return argc != 2 || sched_setscheduler((pid_t)strtol(argv[1], NULL, 10), SCHED_FIFO, &lowest);
}
