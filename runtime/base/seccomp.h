/* The seccomp filters that the program has installed. Each system call of the runtime's is put to
 * them first, and one that they would not let through fails with EPERM without being made. */
#ifndef PAPIINSTR_RUNTIME_BASE_SECCOMP_H
#define PAPIINSTR_RUNTIME_BASE_SECCOMP_H

#include "runtime/base/bpf.h"
#include "runtime/base/kernel.h"
#include "runtime/base/machine.h"

#include <stdbool.h>

struct pi_seccomp_filter {
  struct pi_seccomp_filter *older;
  const void *installer; /* tells its thread from the others */
  unsigned number;       /* counts from 1, in the order of installing */
  bool for_all_threads;
  bool is_borrowed; /* by a vfork child, which shares its parent's memory but not its filters */
  bool is_withdrawn;
  size_t length;
  struct sock_filter code[];
};

PI_SHARED struct pi_seccomp_filter *pi_seccomp_newest;

bool pi_seccomp_binds_thread(void);

/* Whether a filter may bind this thread. It must then call no code that makes system calls of its
 * own, such as PAPI or pthread_create. */
PI_INLINE bool pi_confined(void) {
  return PI_UNLIKELY(__atomic_load_n(&pi_seccomp_newest, __ATOMIC_ACQUIRE)) &&
         pi_seccomp_binds_thread();
}

/* For a thread that one which was not confined has just started. */
void pi_seccomp_start_free(void);

bool pi_seccomp_allows(const struct pi_system_call *call);
/* Or traps, where it could also answer with an error. */
bool pi_seccomp_kills_for(const struct pi_system_call *call);

/* A copy of a filter that this thread is about to install; null if there is no memory. */
struct pi_seccomp_filter *pi_seccomp_copy(const struct sock_fprog *program);
bool pi_seccomp_filter_allows(const struct pi_seccomp_filter *filter,
                              const struct pi_system_call *call);
/* From now on the runtime obeys it, until it is withdrawn. */
void pi_seccomp_obey(struct pi_seccomp_filter *filter);
void pi_seccomp_withdraw(struct pi_seccomp_filter *filter);
/* A vfork child withdraws what it borrowed as it leaves, and takes that back if exec fails. */
void pi_seccomp_withdraw_borrowed(bool withdrawn);

#endif
