/* A foreign thread has a thread pointer of the program's own making, which it gave to `clone`. No
 * thread-local variable of ours can be touched there, and neither can errno or the lock. */
#ifndef PAPIINSTR_RUNTIME_BASE_FOREIGN_THREADS_H
#define PAPIINSTR_RUNTIME_BASE_FOREIGN_THREADS_H

#include <stdbool.h>
#include <stdint.h>

/* Before it starts, with the lock. False if memory ran out. */
bool pi_expect_foreign_thread(uintptr_t thread_pointer);
bool pi_foreign_threads_are_expected(void);
/* One load, unless some are expected. */
bool pi_thread_is_foreign(void);

#endif
