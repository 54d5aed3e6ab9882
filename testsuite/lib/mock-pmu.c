/* Preloaded, this gives one thread a PMU with four counters. A hardware event is opened as a
 * software one, its mmap page is made up, and rdpmc, which faults, is emulated. Through rdpmc each
 * counter shows what the program has passed to mock_pmu_advance. Through read(2) it shows page
 * faults, or time if it is cycles, instructions or branches. MOCK_PMU_ERRNO makes opening fail. */
#include <dlfcn.h>
#include <errno.h>
#include <linux/perf_event.h>
#include <signal.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

enum {
  COUNTERS = 4,
  WIDTH = 48,
  MOST_DESCRIPTORS = 1024,
  MOST_PAGES = 64,
};

static struct {
  bool is_hardware;
  unsigned counter, members;
} events[MOST_DESCRIPTORS];
static struct perf_event_mmap_page *pages[MOST_PAGES];
static unsigned page_count, reads;
static bool evicted;
/* As the kernel does, counters start below zero; here so near it that they soon wrap. */
static int64_t raw = -1000;

void mock_pmu_advance(long count) {
  raw += count;
}

/* What happens to a pinned group when something else takes the PMU. */
void mock_pmu_evict(void) {
  evicted = true;
  for (unsigned i = 0; i < page_count; i++)
    pages[i]->index = 0;
}

/* Every fifth read is overtaken by a context switch, which moves counts into the offsets. */
static void emulate_rdpmc(int number, siginfo_t *info, void *context) {
  (void)info;
  greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
  if (*(const uint16_t *)registers[REG_RIP] != 0x330f || (uint32_t)registers[REG_RCX] >= COUNTERS) {
    signal(number, SIG_DFL);
    return;
  }
  bool switches = ++reads % 5 == 0;
  for (unsigned i = 0; switches && i < page_count; i++) {
    pages[i]->offset += raw + 1000;
    pages[i]->lock += 2;
  }
  raw = switches ? -1000 : raw;
  uint64_t value = switches ? 12345 : (uint64_t)raw & ((UINT64_C(1) << WIDTH) - 1);
  registers[REG_RAX] = (uint32_t)value;
  registers[REG_RDX] = (greg_t)(value >> 32);
  registers[REG_RIP] += 2;
}

__attribute__((constructor)) static void install(void) {
  sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = emulate_rdpmc, .sa_flags = SA_SIGINFO},
            NULL);
}

#define NEXT(function) ((__typeof__(function) *)dlsym(RTLD_NEXT, #function))

int pthread_sigmask(int how, const sigset_t *newmask, sigset_t *oldmask) {
  sigset_t allowed;
  if (newmask) {
    allowed = *newmask;
    sigdelset(&allowed, SIGSEGV);
  }
  return NEXT(pthread_sigmask)(how, newmask ? &allowed : NULL, oldmask);
}

static bool always_counts(const struct perf_event_attr *attr) {
  return attr->type == PERF_TYPE_HARDWARE &&
         (attr->config == PERF_COUNT_HW_CPU_CYCLES || attr->config == PERF_COUNT_HW_INSTRUCTIONS ||
          attr->config == PERF_COUNT_HW_BRANCH_INSTRUCTIONS);
}

static long open_event(struct perf_event_attr attr, const long *arguments) {
  int leader = (int)arguments[3];
  bool is_hardware = attr.type != PERF_TYPE_SOFTWARE;
  const char *forced = getenv("MOCK_PMU_ERRNO");
  if (forced || (is_hardware && leader >= 0 && events[leader].members == COUNTERS)) {
    errno = forced ? (int)strtol(forced, NULL, 10) : EINVAL;
    return -1;
  }
  if (is_hardware) {
    attr.config = always_counts(&attr) ? PERF_COUNT_SW_TASK_CLOCK : PERF_COUNT_SW_PAGE_FAULTS;
    attr.type = PERF_TYPE_SOFTWARE;
  }
  long number =
      NEXT(syscall)(SYS_perf_event_open, &attr, arguments[1], arguments[2], leader, arguments[4]);
  if (number >= 0 && number < MOST_DESCRIPTORS) {
    events[number].is_hardware = is_hardware;
    events[number].members = 0;
    events[number].counter = is_hardware ? events[leader < 0 ? number : leader].members++ : 0;
  }
  return number;
}

long syscall(long sysno, ...) {
  long arguments[6];
  va_list list;
  va_start(list, sysno);
  for (int i = 0; i < 6; i++)
    arguments[i] = va_arg(list, long);
  va_end(list);
  if (sysno == SYS_perf_event_open)
    return open_event(*(struct perf_event_attr *)arguments[0], arguments);
  if (sysno == SYS_read && evicted)
    return 0;
  return NEXT(syscall)(sysno, arguments[0], arguments[1], arguments[2], arguments[3], arguments[4],
                       arguments[5]);
}

/* A real mapping goes with each made-up one and is never undone, which keeps the event alive. */
void *mmap(void *addr, size_t len, int prot, int flags, int fd, off_t offset) {
  void *real = NEXT(mmap)(addr, len, prot, flags, fd, offset);
  if (fd < 0 || fd >= MOST_DESCRIPTORS || !(flags & MAP_SHARED) || !events[fd].is_hardware ||
      page_count == MOST_PAGES)
    return real;
  struct perf_event_mmap_page *page =
      NEXT(mmap)(NULL, len, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  page->cap_user_rdpmc = 1;
  page->pmc_width = WIDTH;
  page->index = events[fd].counter + 1;
  page->offset = -raw;
  return pages[page_count++] = page;
}

int munmap(void *addr, size_t len) {
  for (unsigned i = 0; i < page_count; i++)
    if (pages[i] == addr)
      pages[i] = pages[--page_count];
  return NEXT(munmap)(addr, len);
}
