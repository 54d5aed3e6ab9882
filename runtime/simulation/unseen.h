/* How much of a thread's time goes to code that feeds no model. The kernel notes where the thread
 * is once in each millisecond that it runs. */
#ifndef PAPIINSTR_RUNTIME_SIMULATION_UNSEEN_H
#define PAPIINSTR_RUNTIME_SIMULATION_UNSEEN_H

#include <linux/perf_event.h>
#include <stdint.h>

struct pi_unseen {
  const volatile struct perf_event_mmap_page *ring; /* null if there is none */
  uint64_t position, samples, unseen;
};

/* The module around this address is compiled with `simulate`, or is the runtime. Needs the lock. */
void pi_unseen_add_module(const void *address);

/* For the calling thread. The counts go on from where they are. */
void pi_unseen_open(struct pi_unseen *watch);
void pi_unseen_close(struct pi_unseen *watch);
/* Counts the new samples. It makes no call. */
void pi_unseen_update(struct pi_unseen *watch);

#endif
