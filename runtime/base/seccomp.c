#include "runtime/base/seccomp.h"

#include "runtime/base/foreign_threads.h"

#include <linux/audit.h>
#include <string.h>
#include <sys/mman.h>

#if defined(__x86_64__)
#define ARCHITECTURE AUDIT_ARCH_X86_64
#else
#define ARCHITECTURE AUDIT_ARCH_AARCH64
#endif

struct pi_seccomp_filter *pi_seccomp_newest;

/* The number of the first filter that came after this thread's first system call of ours. */
static _Thread_local unsigned first_later_filter;

static struct pi_seccomp_filter *newest(void) {
  if (pi_thread_is_foreign()) /* it makes no call of ours but those to die of a signal */
    return NULL;
  struct pi_seccomp_filter *filter = __atomic_load_n(&pi_seccomp_newest, __ATOMIC_ACQUIRE);
  if (!first_later_filter)
    first_later_filter = (filter ? filter->number : 0) + 1;
  return filter;
}

/* A thread inherits the filters of the one that started it, which we do not know. So it is free
 * only of those that other threads installed for themselves when it was running already. */
static const struct pi_seccomp_filter *next_binding(const struct pi_seccomp_filter *filter,
                                                    bool *shared) {
  for (; filter; filter = filter->older) {
    if (__atomic_load_n(&filter->is_withdrawn, __ATOMIC_RELAXED))
      continue;
    *shared |= filter->for_all_threads; /* which passes on the older ones too */
    if (*shared || filter->installer == &first_later_filter || filter->number < first_later_filter)
      return filter;
  }
  return NULL;
}

void pi_seccomp_start_free(void) {
  first_later_filter = 1;
}

bool pi_seccomp_binds_thread(void) {
  return next_binding(newest(), &(bool){false});
}

static uint32_t action_of(const struct pi_seccomp_filter *filter,
                          const struct pi_system_call *call) {
  struct seccomp_data data = {
      .nr = (int)call->number, .arch = ARCHITECTURE, .instruction_pointer = (uintptr_t)pi_kernel};
  memcpy(data.args, call->arguments, sizeof data.args);
  return pi_bpf_run(filter->code, filter->length, &data) & SECCOMP_RET_ACTION_FULL;
}

bool pi_seccomp_filter_allows(const struct pi_seccomp_filter *filter,
                              const struct pi_system_call *call) {
  uint32_t action = action_of(filter, call);
  return action == SECCOMP_RET_ALLOW || action == SECCOMP_RET_LOG;
}

/* The lower an action, the more severe. */
static bool spares(const struct pi_seccomp_filter *filter, const struct pi_system_call *call) {
  return (int32_t)action_of(filter, call) > (int32_t)SECCOMP_RET_TRAP;
}

static bool all_filters(bool (*agrees)(const struct pi_seccomp_filter *,
                                       const struct pi_system_call *),
                        const struct pi_system_call *call) {
  bool shared = false;
  for (const struct pi_seccomp_filter *filter = newest(); (filter = next_binding(filter, &shared));
       filter = filter->older)
    if (!agrees(filter, call))
      return false;
  return true;
}

bool pi_seccomp_allows(const struct pi_system_call *call) {
  return all_filters(pi_seccomp_filter_allows, call);
}

bool pi_seccomp_kills_for(const struct pi_system_call *call) {
  return !all_filters(spares, call);
}

/* An earlier filter may forbid mmap, so the first copies come from static memory. */
static void *allocate(size_t size) {
  static _Alignas(16) char room[64 << 10];
  static size_t used;
  size = (size + 15) & ~(size_t)15;
  size_t at = __atomic_fetch_add(&used, size, __ATOMIC_RELAXED);
  if (at + size <= sizeof room)
    return room + at;
  void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return memory == MAP_FAILED ? NULL : memory;
}

struct pi_seccomp_filter *pi_seccomp_copy(const struct sock_fprog *program) {
  size_t size = program->len * sizeof *program->filter;
  struct pi_seccomp_filter *filter = allocate(sizeof *filter + size);
  if (filter) {
    filter->length = program->len;
    memcpy(filter->code, program->filter, size);
  }
  return filter;
}

void pi_seccomp_obey(struct pi_seccomp_filter *filter) {
  filter->installer = &first_later_filter;
  filter->older = __atomic_load_n(&pi_seccomp_newest, __ATOMIC_ACQUIRE);
  do
    filter->number = (filter->older ? filter->older->number : 0) + 1;
  while (!__atomic_compare_exchange_n(&pi_seccomp_newest, &filter->older, filter, false,
                                      __ATOMIC_SEQ_CST, __ATOMIC_ACQUIRE));
}

void pi_seccomp_withdraw(struct pi_seccomp_filter *filter) {
  __atomic_store_n(&filter->is_withdrawn, true, __ATOMIC_RELAXED);
}

void pi_seccomp_withdraw_borrowed(bool withdrawn) {
  for (struct pi_seccomp_filter *filter = newest(); filter; filter = filter->older)
    if (filter->is_borrowed && filter->installer == &first_later_filter)
      __atomic_store_n(&filter->is_withdrawn, withdrawn, __ATOMIC_RELAXED);
}
