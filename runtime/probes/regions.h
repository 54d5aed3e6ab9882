/* Named regions. Their public side is include/papiinstr.h. */
#ifndef PAPIINSTR_RUNTIME_PROBES_REGIONS_H
#define PAPIINSTR_RUNTIME_PROBES_REGIONS_H

#include "runtime/thread.h"

/* Says, once for each name, that the frame's region was still open when it had to be closed. */
void pi_report_open_region(const struct pi_frame *frame);

/* Lets the thread use `site` for its name without the process's table. False if memory ran out. */
bool pi_teach_region(struct pi_thread *thread, struct pi_site *site);

#endif
