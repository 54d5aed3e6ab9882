/* The files of ODP's preload tool: profile_THREAD_CHUNK.csv. */
#ifndef PAPIINSTR_RUNTIME_TRACE_ODP_H
#define PAPIINSTR_RUNTIME_TRACE_ODP_H

#include "runtime/trace/trace.h"

/* Take note of the unit's odp_thread_id as it is loaded and unloaded. */
void pi_odp_connect(const struct pi_unit *unit);
void pi_odp_disconnect(const struct pi_unit *unit);

void pi_odp_write(struct pi_trace *trace, const struct pi_batch *batch, bool publish);

#endif
