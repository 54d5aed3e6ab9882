#include "runtime/process/actions.h"

#include "runtime/base/identity.h"
#include "runtime/base/seccomp.h"
#include "runtime/base/valgrind.h"
#include "runtime/process/additions.h"
#include "runtime/process/signal_frame.h"

#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
  HAS_RESTORER = 0x04000000 /* SA_RESTORER, which libc adds on x86-64 to all that it installs */
};

#define CHANGED_FLAGS (SA_SIGINFO | SA_ONSTACK | SA_RESETHAND)

/* A static program's `sigaction` is our replacement. */
int libc_sigaction(int number, const struct sigaction *action,
                   struct sigaction *old) __asm__("__sigaction");

static struct {
  struct pi_action action;
  bool is_ready;
} entries[PI_SIGNAL_ENTRIES];
static unsigned entry_count;
static enum pi_watch watched;

#if defined(__x86_64__)
/* An action that the program never set has no restorer. Its entry gets this one, so that it shows
 * when the C library has set the action again by itself, as system does. Debuggers and unwinders
 * know it by this name and these bytes. */
PI_SHARED void own_restorer(void) __asm__("__restore_rt");
__asm__(".pushsection .text\n"
        "nop\n"
        ".globl __restore_rt; .hidden __restore_rt; .type __restore_rt, %function\n"
        "__restore_rt: movq $15, %rax; syscall\n"
        ".size __restore_rt, . - __restore_rt\n"
        ".popsection");
#define OWN_RESTORER own_restorer
#else
#define OWN_RESTORER NULL /* the kernel has one */
#endif

struct pi_kernel_action pi_action_to_kernel(const struct sigaction *action) {
  struct pi_kernel_action raw = {action->sa_handler, (unsigned)action->sa_flags,
                                 action->sa_restorer, 0};
  memcpy(&raw.mask, &action->sa_mask, sizeof raw.mask);
  return raw;
}

struct sigaction pi_action_from_kernel(const struct pi_kernel_action *raw) {
  struct sigaction action = {
      .sa_handler = raw->handler, .sa_flags = (int)raw->flags, .sa_restorer = raw->restorer};
  memcpy(&action.sa_mask, &raw->mask, sizeof raw->mask);
  return action;
}

const struct pi_action *pi_action_of_entry(unsigned entry) {
  (void)__atomic_load_n(&entries[entry].is_ready, __ATOMIC_ACQUIRE);
  return &entries[entry].action;
}

/* PI_SIGNAL_ENTRIES if all are taken. Two threads may take one each for the same action. */
static unsigned entry_for(const struct pi_action *action) {
  unsigned entry = 0, count = __atomic_load_n(&entry_count, __ATOMIC_RELAXED);
  for (; entry < count && entry < PI_SIGNAL_ENTRIES; entry++) {
    const struct pi_action *known = &entries[entry].action;
    if (__atomic_load_n(&entries[entry].is_ready, __ATOMIC_ACQUIRE) &&
        known->handler == action->handler && known->flags == action->flags &&
        known->mask == action->mask)
      return entry;
  }
  if (entry == PI_SIGNAL_ENTRIES ||
      (entry = __atomic_fetch_add(&entry_count, 1, __ATOMIC_RELAXED)) >= PI_SIGNAL_ENTRIES)
    return PI_SIGNAL_ENTRIES;
  entries[entry].action = *action;
  __atomic_store_n(&entries[entry].is_ready, true, __ATOMIC_RELEASE);
  return entry;
}

bool pi_is_fault(int number) {
  return number == SIGSEGV || number == SIGBUS || number == SIGILL || number == SIGFPE ||
         number == SIGTRAP;
}

static uint64_t bit(int number) {
  return UINT64_C(1) << (number - 1);
}

static bool kills_by_default(int number) {
  uint64_t harmless = bit(SIGCHLD) | bit(SIGCONT) | bit(SIGURG) | bit(SIGWINCH) | bit(SIGSTOP) |
                      bit(SIGTSTP) | bit(SIGTTIN) | bit(SIGTTOU);
  return pi_process.id == 1 ? pi_is_fault(number) : !(bit(number) & (harmless | bit(SIGKILL)));
}

/* After a handler for SIGABRT, abort resets the action behind our back. A handler for SIGSEGV
 * cannot run on a stack that has overflowed, and the kernel then kills at once. */
static bool needs_entry(int number, const struct sigaction *action, enum pi_watch watch) {
  if (watch == PI_WATCH_NOTHING || number < 1 || number >= NSIG || action->sa_handler == SIG_IGN ||
      pi_signal_entry_index(action->sa_handler) != PI_SIGNAL_ENTRIES)
    return false;
  if (action->sa_handler == SIG_DFL)
    return watch == PI_WATCH_DEATHS && kills_by_default(number);
  return PI_ADDITIONS_CAN_BE_SPLIT || number == SIGABRT || number == SIGSEGV ||
         (action->sa_flags & (SA_ONSTACK | SA_RESETHAND));
}

static void disguise(int number, struct sigaction *action, enum pi_watch watch) {
  if (!needs_entry(number, action, watch))
    return;
  bool is_default = action->sa_handler == SIG_DFL;
  struct pi_action own = {action->sa_handler, (unsigned)action->sa_flags & CHANGED_FLAGS, 0};
  if (is_default)
    memcpy(&own.mask, &action->sa_mask, sizeof own.mask);
  own.mask &= ~(bit(SIGKILL) | bit(SIGSTOP));
  unsigned entry = entry_for(&own);
  if (entry == PI_SIGNAL_ENTRIES)
    return;
  action->sa_handler = pi_signal_entry(entry);
  action->sa_flags |= SA_SIGINFO;
#if defined(__x86_64__)
  if (!(action->sa_flags & HAS_RESTORER))
    action->sa_restorer = OWN_RESTORER;
  action->sa_flags |= HAS_RESTORER;
#endif
  if (is_default || (number == SIGSEGV && !pi_under_valgrind()))
    action->sa_flags |= SA_ONSTACK;
  if (is_default) {
    action->sa_flags &= (int)~SA_RESETHAND;
    sigfillset(&action->sa_mask);
  }
}

static void restore_flags(struct sigaction *action, const struct pi_action *own) {
  action->sa_flags = (int)(((unsigned)action->sa_flags & ~CHANGED_FLAGS) | own->flags);
  if (action->sa_restorer == OWN_RESTORER) {
    action->sa_flags &= ~HAS_RESTORER;
    action->sa_restorer = NULL;
  }
}

static void reveal(struct sigaction *action) {
  unsigned entry = pi_signal_entry_index(action->sa_handler);
  if (entry == PI_SIGNAL_ENTRIES)
    return;
  const struct pi_action *own = pi_action_of_entry(entry);
  action->sa_handler = own->handler;
  restore_flags(action, own);
  if (own->handler == SIG_DFL)
    memcpy(&action->sa_mask, &own->mask, sizeof own->mask);
}

int pi_action_exchange(int number, const struct sigaction *action, struct sigaction *old) {
  struct sigaction given;
  if (action) {
    given = *action;
    disguise(number, &given, pi_actions_watched());
  }
  int result = libc_sigaction(number, action ? &given : NULL, old);
  if (result == 0 && old)
    reveal(old);
  return result;
}

/* The C library would put in its restorer. */
static bool exchange_for_runtime(int number, const struct sigaction *action,
                                 struct sigaction *old) {
  struct pi_kernel_action given =
      action ? pi_action_to_kernel(action) : (struct pi_kernel_action){0};
  struct pi_kernel_action found = {0};
  if (syscall(SYS_rt_sigaction, number, action ? &given : NULL, old ? &found : NULL,
              PI_SIGNAL_SET_SIZE) != 0)
    return false;
  if (old)
    *old = pi_action_from_kernel(&found);
  return true;
}

/* Installs the signal's action anew. One that another thread sets meanwhile is put back. */
static void renew(int number, enum pi_watch watch, const struct pi_action *just_reset) {
  struct sigaction found, displaced;
  if (!exchange_for_runtime(number, NULL, &found))
    return;
  struct sigaction wanted = found;
  if (just_reset && found.sa_handler == SIG_DFL)
    restore_flags(&wanted, just_reset);
  reveal(&wanted);
  disguise(number, &wanted, watch);
  if ((wanted.sa_handler != found.sa_handler || wanted.sa_flags != found.sa_flags) &&
      exchange_for_runtime(number, &wanted, &displaced) && displaced.sa_handler != found.sa_handler)
    exchange_for_runtime(number, &displaced, NULL);
}

void pi_actions_watch(enum pi_watch watch) {
  if (pi_process_is_ours()) /* a vfork child has actions of its own, but its parent's memory */
    __atomic_store_n(&watched, watch, __ATOMIC_RELEASE);
  int last = pi_under_valgrind() ? SIGRTMAX - 1 : SIGRTMAX; /* it would complain of its own */
  for (int number = 1; number <= last; number = number == SIGSYS ? SIGRTMIN : number + 1)
    renew(number, watch, NULL);
}

enum pi_watch pi_actions_watched(void) {
  return __atomic_load_n(&watched, __ATOMIC_ACQUIRE);
}

void pi_action_was_reset(int number, const struct pi_action *action) {
  renew(number, pi_actions_watched(), action);
}

void pi_action_step_aside(int number) {
  exchange_for_runtime(number, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
}

sighandler_t pi_action_handler(int number) {
  struct sigaction action;
  if (!exchange_for_runtime(number, NULL, &action))
    return SIG_ERR;
  reveal(&action);
  return action.sa_handler;
}
