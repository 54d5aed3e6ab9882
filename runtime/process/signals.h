/* What happens when the kernel calls the runtime in the place of the program's action: results are
 * written if the signal kills, and otherwise the handler runs just as it would have. */
#ifndef PAPIINSTR_RUNTIME_PROCESS_SIGNALS_H
#define PAPIINSTR_RUNTIME_PROCESS_SIGNALS_H

void pi_signals_start(void);

#endif
