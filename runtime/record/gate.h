/* measure=auto at run time. A site's gate, in common/abi.h, starts open and its calls are timed. It
 * is closed when they prove short while the probes take more than their share of the run, and opens
 * again if they turn long. A closed gate lets each thread skip some calls at a time, and none that
 * has no timed caller. The snapshot gives the cost of such a function to its callers. */
#ifndef PAPIINSTR_RUNTIME_RECORD_GATE_H
#define PAPIINSTR_RUNTIME_RECORD_GATE_H

#include "runtime/record/thread.h"

enum {
  PI_ALWAYS_TIMED_NS = 5000, /* a function whose calls average this much keeps its figures */
};

/* In a forked child, whose calls may be nothing like its parent's: opens every gate. */
void pi_gates_restart(void);

/* The calls that a gate has counted, in one copy of its calls_counter or in a sum of copies. */
static inline uint64_t pi_gated_calls(const uint64_t *counter) {
#if defined(__x86_64__)
  return counter[-1] + counter[0];
#else
  return counter[0];
#endif
}

/* The thread is claimed for the rest. */

/* Decides about the call path's site. Returns the number of calls after which to ask again. */
uint64_t pi_gate_review(struct pi_thread *thread, const struct pi_callpath *callpath);
/* For the few calls that pass a closed gate: whether this one should be timed, as a spot check. */
bool pi_gate_wants_check(struct pi_thread *thread, struct pi_slot *slot);
/* For a call that closes on the slow path, as spot checks do. */
void pi_gate_saw(const struct pi_callpath *callpath, uint64_t elapsed, uint64_t preempted_ns);
/* For a thread that has no open call any more. */
void pi_gates_lose_caller(struct pi_thread *thread);

#endif
