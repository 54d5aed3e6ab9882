/* Gets traced calls from the probes to the files, off the traced thread.
 *
 * A thread fills a ring of buffers and hands each over as it is full; the runtime's own thread
 * formats and writes them. Only when its ring is full does a thread wait, or write a buffer itself
 * if ours has other work. So no call is lost, and memory is bounded. */
#ifndef PAPIINSTR_RUNTIME_OUTPUT_TRACES_H
#define PAPIINSTR_RUNTIME_OUTPUT_TRACES_H

#include "runtime/output/trace_file.h"
#include "runtime/snapshot/snapshot.h"

/* Turns traces on, before measuring starts. There is room for two formats. */
void pi_traces_add(const struct pi_trace_format *format);
bool pi_traces_are_on(void);

/* For the runtime's own thread: writes and sleeps until pi_monotonic_ns() is this, or it is
 * interrupted. False if it may not sleep. */
bool pi_traces_serve(uint64_t until_ns);
void pi_traces_interrupt(void);

/* For a process that is about to end, with its threads held. `is_dying`: of a signal. */
void pi_traces_publish(const struct pi_snapshot *snapshot, bool is_dying);
/* For a process that goes on: under PAPIINSTR_TRACE_ABOVE, brings its traces up to date. */
void pi_traces_show_slow_calls(const struct pi_snapshot *snapshot);
/* After pi_folder_hold: the new user has to be able to go on with the files. */
void pi_traces_give(void);
/* In a forked child, while it still lists its parent's threads. */
void pi_traces_forget(void);

#endif
