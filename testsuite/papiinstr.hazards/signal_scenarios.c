/* What libraries do with signals. */
#include "testsuite/lib/scenario.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <ucontext.h>

#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

static void (*work)(void);
static struct sigaction at_load;

__attribute__((constructor)) static void ask_at_load(void) {
  sigaction(SIGINT, NULL, &at_load);
}

static void handler(int number) {
  printf("handled %d\n", number);
}

static const char *name_of(sighandler_t found) {
  return found == SIG_DFL    ? "default"
         : found == SIG_IGN  ? "ignored"
         : found == SIG_HOLD ? "held"
         : found == SIG_ERR  ? "error"
         : found == handler  ? "handler"
                             : "other";
}

static void show(int number) {
  struct sigaction action;
  uint64_t mask;
  if (sigaction(number, NULL, &action) != 0)
    return;
  memcpy(&mask, &action.sa_mask, sizeof mask);
  printf("%d %s %x %lx\n", number, name_of(action.sa_handler), action.sa_flags, mask);
}

static void set(int number, sighandler_t function, unsigned flags) {
  struct sigaction action = {.sa_handler = function, .sa_flags = (int)flags};
  sigaddset(&action.sa_mask, SIGUSR2);
  MUST(sigaction(number, &action, NULL) == 0);
}

static void show_stack(void) {
  stack_t stack;
  MUST(sigaltstack(NULL, &stack) == 0);
  printf("stack %x %zu\n", stack.ss_flags, stack.ss_size);
}

static void asking(void) {
  puts(name_of(at_load.sa_handler));
  for (int number = 0; number <= NSIG; number++)
    show(number);
  uintptr_t raw[4];
  MUST(syscall(SYS_rt_sigaction, SIGTERM, NULL, raw, 8) == 0);
  printf("%lx %lx %lx %lx\n", raw[0], raw[1], raw[2], raw[3]);
  int (*volatile pointer)(int, const struct sigaction *, struct sigaction *) = sigaction;
  MUST(pointer(SIGHUP, NULL, &at_load) == 0);
  puts(name_of(at_load.sa_handler));
}

static void asking_by_dlsym(void) {
  sighandler_t (*found)(int, sighandler_t) = dlsym(RTLD_DEFAULT, "signal");
  puts(name_of(found(SIGTERM, SIG_DFL)));
  raise(SIGTERM);
}

static void setting(void) {
  sighandler_t (*const setters[])(int, sighandler_t) = {signal, sysv_signal, ssignal, sigset};
  const sighandler_t values[] = {handler, SIG_DFL, SIG_IGN, SIG_DFL};
  const int numbers[] = {SIGTERM, SIGSEGV, SIGABRT, SIGCHLD, SIGRTMIN, SIGKILL, 0, NSIG};
  for (size_t n = 0; n < sizeof numbers / sizeof *numbers; n++) {
    for (size_t i = 0; i < 16; i++) {
      puts(name_of(setters[i / 4](numbers[n], values[i % 4])));
      show(numbers[n]);
    }
  }
  for (unsigned flags = 0; flags < 16; flags++) {
    set(SIGHUP, flags & 8 ? handler : SIG_DFL,
        (flags & 1 ? SA_ONSTACK : 0) | (flags & 2 ? SA_RESETHAND : 0) |
            (flags & 4 ? SA_SIGINFO : 0));
    if (flags & 8)
      raise(SIGHUP);
    show(SIGHUP);
  }
  puts(name_of(sigset(SIGINT, SIG_HOLD)));
  puts(name_of(sigset(SIGINT, SIG_DFL)));
  siginterrupt(SIGALRM, 1);
  signal(SIGALRM, handler);
  show(SIGALRM);
  MUST(system("exit 0") == 0);
  show(SIGINT);
}

/* More actions than the runtime can stand in for. */
static void many_actions(void) {
  for (uintptr_t i = 0; i < 1000; i++) {
    struct sigaction action = {.sa_handler = (sighandler_t)(4096 + i), .sa_flags = SA_ONSTACK};
    MUST(sigaction(SIGUSR1, &action, NULL) == 0 && sigaction(SIGUSR1, NULL, &action) == 0);
    if ((uintptr_t)action.sa_handler != 4096 + i)
      printf("%lu is lost\n", i);
  }
}

static struct sigaction replaced;

static void clean_up_and_chain(int number, siginfo_t *info, void *context) {
  puts("cleaning up");
  if (replaced.sa_handler == SIG_DFL) {
    signal(number, SIG_DFL);
    raise(number);
  } else if (replaced.sa_flags & SA_SIGINFO) {
    replaced.sa_sigaction(number, info, context);
  }
}

static void chaining(void) {
  sigaction(SIGTERM,
            &(struct sigaction){.sa_sigaction = clean_up_and_chain, .sa_flags = SA_SIGINFO},
            &replaced);
  raise(SIGTERM);
  puts("survived");
}

static int stop;

static void *keep_asking(void *unused) {
  struct sigaction action;
  while (!__atomic_load_n(&stop, __ATOMIC_RELAXED))
    sigaction(SIGTERM, NULL, &action);
  return unused;
}

static void racing(void) {
  pthread_t thread;
  pthread_create(&thread, NULL, keep_asking, NULL);
  int lost = 0;
  for (int i = 0; i < 50000; i++)
    lost += (signal(SIGTERM, handler) != SIG_DFL) + (signal(SIGTERM, SIG_DFL) != handler);
  __atomic_store_n(&stop, 1, __ATOMIC_RELAXED);
  pthread_join(thread, NULL);
  printf("%d lost\n", lost);
}

static void vfork_child_sets(void) {
  set(SIGUSR1, handler, SA_ONSTACK);
  pid_t child = vfork(); /* NOLINT */
  if (child == 0) {
    signal(SIGUSR1, SIG_DFL); /* NOLINT */
    _exit(0);
  }
  report_child(child);
  raise(SIGUSR1);
}

static int descend(int depth) {
  volatile char frame[1000];
  frame[0] = 1;
  return depth ? descend(depth - 1) + frame[0] : 0;
}

static char own_stack[1 << 21];

static void need_much_stack(int number, siginfo_t *info, void *context) {
  (void)context;
  void *frames[64];
  int depth = backtrace(frames, 64);
  printf("%d %d, %d frames, %s stack, %d\n", number, info->si_signo, depth,
         (uintptr_t)frames - (uintptr_t)own_stack < sizeof own_stack ? "own" : "usual",
         descend(1000));
  if (number == SIGUSR1)
    raise(SIGURG);
}

static void *take_signals(void *unused) {
  work();
  show_stack();
  raise(SIGUSR1);
  raise(SIGSEGV);
  return unused;
}

static void on_stack(void) {
  struct sigaction action = {.sa_sigaction = need_much_stack, .sa_flags = SA_SIGINFO};
  sigaction(SIGSEGV, &action, NULL);
  action.sa_flags |= SA_ONSTACK;
  sigaction(SIGUSR1, &action, NULL);
  sigaction(SIGURG, &action, NULL);
  take_signals(NULL);
  MUST(sigaltstack(&(stack_t){.ss_sp = own_stack, .ss_size = sizeof own_stack}, NULL) == 0);
  take_signals(NULL);
  pthread_t thread;
  pthread_create(&thread, NULL, take_signals, NULL);
  pthread_join(thread, NULL);
  MUST(sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL) == 0);
  take_signals(NULL);
  descend(-1);
}

static stack_t in_kernel;

static void note_stack(int number, siginfo_t *info, void *context) {
  (void)number, (void)info;
  in_kernel = ((ucontext_t *)context)->uc_stack;
}

static void tell_stack(int number) {
  printf("%d\n", (uintptr_t)&number - (uintptr_t)in_kernel.ss_sp < in_kernel.ss_size);
}

static void interrupt_self(void) {
  raise(SIGURG);
}

/* As Go does: takes the alternate stack that the kernel has, and runs on small ones in its heap. */
static void adopting_stack(void) {
  sigaction(SIGURG, &(struct sigaction){.sa_sigaction = note_stack, .sa_flags = SA_SIGINFO}, NULL);
  raise(SIGURG);
  if (!in_kernel.ss_size) {
    in_kernel = (stack_t){.ss_sp = own_stack, .ss_size = sizeof own_stack};
    MUST(sigaltstack(&in_kernel, NULL) == 0);
  }
  set(SIGURG, tell_stack, SA_ONSTACK);
  size_t size = 1 << 14;
  void *small =
      mmap((void *)(1UL << 34), size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  ucontext_t caller, fiber;
  getcontext(&fiber);
  fiber.uc_stack = (stack_t){.ss_sp = small, .ss_size = size};
  fiber.uc_link = &caller;
  makecontext(&fiber, interrupt_self, 0);
  swapcontext(&caller, &fiber);
}

static void *guarded;
static sigjmp_buf recovery;

static void mend(int number, siginfo_t *info, void *context) {
  (void)number, (void)context;
  if (info->si_addr != guarded)
    siglongjmp(recovery, 1);
  mprotect(guarded, 1, PROT_READ | PROT_WRITE);
}

/* As a garbage collector's write barrier, and a virtual machine's test for null. */
static void mending_faults(void) {
  sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = mend, .sa_flags = SA_SIGINFO}, NULL);
  guarded = mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  volatile double *cell = guarded;
  for (volatile int i = 0; i < 100; i++) {
    double value = i * 1.5;
    mprotect(guarded, 1, PROT_NONE);
    *cell = value;
    MUST(*cell == value);
    if (sigsetjmp(recovery, 1) == 0)
      *(volatile int *)(uintptr_t)(i + 8) = 0;
  }
  signal(SIGSEGV, SIG_DFL);
  descend(-1);
}

enum {
  HANDLER_ROOM = 2560
};

static size_t frame_size;

static void measure_frame(int number) {
  frame_size = (uintptr_t)own_stack + sizeof own_stack - (uintptr_t)&number;
}

/* A crash handler whose stack has room for the kernel's frame, and HANDLER_ROOM bytes more. */
static void crash_with(void (*on_crash)(int)) {
  MUST(sigaltstack(&(stack_t){.ss_sp = own_stack, .ss_size = sizeof own_stack}, NULL) == 0);
  set(SIGUSR1, measure_frame, SA_ONSTACK);
  raise(SIGUSR1);
  size_t page_size = (size_t)getpagesize(), size = frame_size + HANDLER_ROOM;
  char *guard =
      mmap(NULL, page_size + size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  MUST(mprotect(guard, page_size, PROT_NONE) == 0);
  NEEDS(sigaltstack(&(stack_t){.ss_sp = guard + page_size, .ss_size = size}, NULL) == 0);
  set(SIGSEGV, on_crash, SA_ONSTACK);
  *(volatile int *)8 = 0;
}

static void reset_and_raise(int number) {
  signal(number, SIG_DFL);
  raise(number);
}

static void small_stack_raises(void) {
  crash_with(reset_and_raise);
}

static void small_stack_aborts(void) {
  crash_with((void (*)(int))abort);
}

static void small_stack_exits(void) {
  crash_with(_exit);
}

static void run_true(int number) {
  execl("/bin/true", "true", NULL);
  _exit(number);
}

static void small_stack_execs(void) {
  crash_with(run_true);
}

/* system sets two actions again, inside the C library. */
static void asking_after_system(void) {
  MUST(system("true") == 0); // NOLINT(cert-env33-c)
  asking();
}

SCENARIOS(SCENARIO(asking), SCENARIO(asking_after_system), SCENARIO(asking_by_dlsym),
          SCENARIO(setting), SCENARIO(many_actions), SCENARIO(chaining), SCENARIO(racing),
          SCENARIO(vfork_child_sets), SCENARIO(on_stack), SCENARIO(adopting_stack),
          SCENARIO(mending_faults), SCENARIO(small_stack_raises), SCENARIO(small_stack_aborts),
          SCENARIO(small_stack_exits), SCENARIO(small_stack_execs));
