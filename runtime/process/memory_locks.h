/* mlockall, under a limit that the program fits but not the program and the runtime together. */
#ifndef PAPIINSTR_RUNTIME_PROCESS_MEMORY_LOCKS_H
#define PAPIINSTR_RUNTIME_PROCESS_MEMORY_LOCKS_H

int pi_program_mlockall(int flags);

#endif
