#include "runtime/process/sandbox.h"

#include "runtime/base/foreign_threads.h"
#include "runtime/base/identity.h"
#include "runtime/base/message.h"
#include "runtime/base/timer_ban.h"
#include "runtime/output/traces.h"
#include "runtime/process/actions.h"
#include "runtime/process/endings.h"
#include "runtime/process/needs.h"
#include "runtime/process/own_thread.h"
#include "runtime/record/claim.h"
#include "runtime/record/unwind.h"

#include <errno.h>
#include <sched.h>
#include <stddef.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
  LANDLOCK_RESTRICT_SELF = 446, /* which older headers lack */
  VIEWS_OF_FILES = CLONE_NEWNS | CLONE_NEWUSER,
};

static void (*before_rights_go)(void);

void pi_sandbox_start(void (*before)(void)) {
  before_rights_go = before;
}

static bool expects_results(void) {
  if (!pi_can_write_results())
    return false;
  if (!pi_process.expects_results)
    before_rights_go();
  return pi_process.expects_results;
}

static void hold_folder(uid_t next_user) {
  if (!expects_results())
    return;
  struct pi_own_work work;
  pi_own_work_begin(&work);
  pi_folder_hold(next_user);
  pi_traces_give();
  /* In case the program closes what is held. Some change their user for each request. */
  static pid_t written_in;
  if (written_in != pi_process.id)
    pi_write_results(PI_STILL_RUNNING, "running");
  written_in = pi_process.id;
  pi_own_work_end(&work);
}

static void before_user_change(uid_t user) {
  if (user != PI_SAME_USER && user != 0 && user != geteuid())
    hold_folder(user);
}

static void write_results_so_far(const char *ended, const char *warning) {
  if (!expects_results())
    return;
  pi_warn("%s", warning);
  pi_end(PI_HANDING_OVER, ended);
}

/* The common way out of a call reads the timer before it looks at the thread. */
static void leave_without_timer(struct pi_frame *top) {
  for (struct pi_frame *frame = top; frame && frame->depth; frame = frame->caller)
    if (frame->weight)
      frame->token.inert |= PI_TOKEN_SPECIAL;
}

static long ban_timer(const struct pi_system_call *call) {
  struct pi_signal_block block;
  pi_signals_block(&block);
  long result = pi_kernel(call);
  if (result == 0) {
    pi_timer_bans_begin();
    struct pi_guard guard;
    pi_guard_begin(&guard);
    if (pi_process.expects_results)
      pi_warn(
          "a thread bans reading the timer with PR_SET_TSC; its open calls end there, and later "
          "ones, also of the threads and children that it starts, are counted but not measured");
    struct pi_frame *top = pi_self->top;
    if (!pi_timer_is_banned())
      pi_close_all();
    leave_without_timer(top);
    pi_thread_set_aside();
    pi_guard_end(&guard);
  }
  pi_signals_unblock(&block);
  return result;
}

static const struct sock_filter forbid_all[] = {BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_KILL)};

/* Of what strict mode allows, the runtime has a use for nothing. */
static struct pi_seccomp_filter *copy_filter(const struct sock_fprog *program) {
  struct pi_seccomp_filter *filter = program ? pi_seccomp_copy(program) : NULL;
  return filter ? filter : pi_seccomp_copy(&(struct sock_fprog){1, (void *)forbid_all});
}

static void prepare_for(const struct pi_seccomp_filter *filter) {
  bool can_write = pi_needs_are_met(PI_TO_WRITE_RESULTS, filter);
  if (can_write && pi_needs_are_met(PI_TO_DIE, filter))
    return;
  write_results_so_far("seccomp",
                       can_write ? "the program installs a seccomp filter under which no results "
                                   "can be written on a fatal signal; they would end here"
                                 : "the program installs a seccomp filter that forbids writing "
                                   "results; if it ends under that filter, they end here");
  if (pi_actions_watched() == PI_WATCH_DEATHS)
    pi_actions_watch(PI_WATCH_HANDLERS);
}

/* `program` is null for strict mode. No guard may be open over the call itself, since the filter
 * may forbid what closes it. */
static long install_filter(const struct pi_system_call *call, const struct sock_fprog *program,
                           unsigned long flags) {
  int error_number = errno;
  struct pi_seccomp_filter *filter = copy_filter(program);
  if (!filter)
    return pi_kernel(call);
  enum pi_watch watched = pi_actions_watched();
  bool is_first = !pi_confined();
  filter->is_borrowed = pi_process.id && is_first && !pi_process_is_ours();
  filter->for_all_threads = (flags & SECCOMP_FILTER_FLAG_TSYNC) && !filter->is_borrowed;
  /* Our thread could neither sleep nor end under such a filter, and would outlive strict mode. */
  bool stopped = (filter->for_all_threads || !program) &&
                 !pi_needs_are_met(PI_TO_RUN_THREAD, filter) && pi_own_thread_stop();
  prepare_for(filter);
  /* On x86-64, strict mode also forbids reading the time-stamp counter. */
  struct pi_thread *state = program ? pi_self : pi_thread_set_aside();
  if (!program)
    leave_without_timer(state->top);
  pi_seccomp_obey(filter);
  if (filter->for_all_threads)
    pi_signal_blocks_outwait(is_first);
  errno = error_number;
  long result = pi_kernel(call);
  if (result == 0 || (result > 0 && (flags & SECCOMP_FILTER_FLAG_NEW_LISTENER)))
    return result;
  error_number = errno;
  pi_self = state;
  filter->is_borrowed = false;
  pi_seccomp_withdraw(filter);
  pi_actions_watch(watched);
  if (stopped)
    pi_own_thread_start();
  errno = error_number;
  return result;
}

/* Libraries find out what the kernel can do from calls that are bound to fail. */
static long call_seccomp(const struct pi_system_call *call) {
  const long *arguments = call->arguments;
  if ((unsigned)arguments[0] == SECCOMP_SET_MODE_STRICT && !(unsigned)arguments[1] && !arguments[2])
    return install_filter(call, NULL, 0);
  if ((unsigned)arguments[0] == SECCOMP_SET_MODE_FILTER && arguments[2])
    return install_filter(call, (const void *)arguments[2], (unsigned)arguments[1]);
  return pi_kernel(call);
}

static long call_prctl(const struct pi_system_call *call) {
  const long *arguments = call->arguments;
  if ((int)arguments[0] == PR_SET_SECCOMP && arguments[1] == SECCOMP_MODE_STRICT)
    return install_filter(call, NULL, 0);
  if ((int)arguments[0] == PR_SET_SECCOMP && arguments[1] == SECCOMP_MODE_FILTER && arguments[2])
    return install_filter(call, (const void *)arguments[2], 0);
  if ((int)arguments[0] == PR_SET_TSC && (unsigned)arguments[1] == PR_TSC_SIGSEGV)
    return ban_timer(call);
  return pi_kernel(call);
}

/* The kernel lets only a process of one thread enter some namespaces. */
static long call_without_own_thread(const struct pi_system_call *call) {
  bool stopped = pi_own_thread_stop();
  long result = pi_kernel(call);
  if (stopped)
    pi_own_thread_start();
  return result;
}

long pi_sandbox_call(const struct pi_system_call *call) {
  const long *arguments = call->arguments;
  if (pi_thread_is_foreign())
    return pi_kernel(call);
  switch (call->number) {
  case SYS_seccomp:
    return call_seccomp(call);
  case SYS_prctl:
    return call_prctl(call);
  case SYS_setuid:
  case SYS_setfsuid:
    before_user_change((uid_t)arguments[0]);
    break;
  case SYS_setreuid:
  case SYS_setresuid:
    before_user_change((uid_t)arguments[1]);
    break;
  case SYS_unshare:
    if (arguments[0] & VIEWS_OF_FILES)
      hold_folder(PI_SAME_USER);
    return call_without_own_thread(call);
  case SYS_setns:
    if (!(int)arguments[1] || (arguments[1] & VIEWS_OF_FILES))
      hold_folder(PI_SAME_USER);
    return call_without_own_thread(call);
  case SYS_chroot:
  case SYS_pivot_root:
  case SYS_capset:
    hold_folder(PI_SAME_USER);
    break;
  case LANDLOCK_RESTRICT_SELF:
    write_results_so_far("landlock", "the program restricts itself with Landlock; if that forbids "
                                     "writing results, they end here");
    break;
  default:
    break;
  }
  return pi_kernel(call);
}

PI_REPLACEMENT int pi_program_prctl(int option, ...) {
  PI_TAKE_WORDS(option, words, 4);
  return (int)pi_sandbox_call(
      PI_SYSTEM_CALL(SYS_prctl, option, words[0], words[1], words[2], words[3]));
}

PI_REPLACEMENT int pi_program_chroot(const char *path) {
  return (int)pi_sandbox_call(PI_SYSTEM_CALL(SYS_chroot, (long)path));
}

PI_REPLACEMENT int pi_program_pivot_root(const char *new_root, const char *old_root) {
  return (int)pi_sandbox_call(PI_SYSTEM_CALL(SYS_pivot_root, (long)new_root, (long)old_root));
}

PI_REPLACEMENT int pi_program_unshare(int flags) {
  return (int)pi_sandbox_call(PI_SYSTEM_CALL(SYS_unshare, (unsigned)flags));
}

PI_REPLACEMENT int pi_program_setns(int fd, int kinds) {
  return (int)pi_sandbox_call(PI_SYSTEM_CALL(SYS_setns, fd, kinds));
}

PI_REPLACEMENT int pi_program_capset(void *header, const void *capabilities) {
  return (int)pi_sandbox_call(PI_SYSTEM_CALL(SYS_capset, (long)header, (long)capabilities));
}

PI_REPLACEMENT int pi_program_setfsuid(uid_t user) {
  return (int)pi_sandbox_call(PI_SYSTEM_CALL(SYS_setfsuid, user));
}

int pi_wrap_setuid(uid_t user) {
  before_user_change(user);
  return pi_real_setuid(user);
}

int pi_wrap_seteuid(uid_t effective) {
  before_user_change(effective);
  return pi_real_seteuid(effective);
}

int pi_wrap_setreuid(uid_t real, uid_t effective) {
  before_user_change(effective);
  return pi_real_setreuid(real, effective);
}

int pi_wrap_setresuid(uid_t real, uid_t effective, uid_t saved) {
  before_user_change(effective);
  return pi_real_setresuid(real, effective, saved);
}
