#include "runtime/sources/off_cpu.h"

#include "common/events/fds.h"
#include "runtime/base/blank.h"

#include <errno.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum {
  /* Asking the kernel takes about half a microsecond, so that adds 2.5% at the most. */
  LONG_GAP_NS = 20000,
  /* Waits in shorter gaps would be taken for the next long one's. So once a thread seems to have
   * such waits, it asks after every gap that can hold one, until it has found none this often. */
  WATCHFUL_ASKINGS = 64,
  SHORTEST_WAIT_NS = 2000, /* less is the two clocks being read one after the other */
};

struct switch_record {
  struct perf_event_header header;
  uint64_t ns;
};

static const uint64_t never_seen = 1;

static uint64_t clock_ns(clockid_t id) {
  struct timespec now = {0};
  clock_gettime(id, &now);
  return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

static uint64_t beyond(uint64_t value, uint64_t other) {
  return value > other ? value - other : 0;
}

/* A header page and a page of records. Being read-only, it overwrites itself. */
static size_t ring_size(void) {
  return 2 * (size_t)sysconf(_SC_PAGESIZE);
}

/* The mapping keeps the event alive, so it needs no descriptor. */
static void *map_ring(void) {
  struct perf_event_attr attr = {.type = PERF_TYPE_SOFTWARE,
                                 .size = sizeof attr,
                                 .config = PERF_COUNT_SW_DUMMY,
                                 .sample_type = PERF_SAMPLE_TIME,
                                 .exclude_kernel = 1,
                                 .exclude_hv = 1,
                                 .sample_id_all = 1,
                                 .use_clockid = 1,
                                 .context_switch = 1,
                                 .clockid = CLOCK_MONOTONIC};
  int fd = (int)syscall(SYS_perf_event_open, &attr, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
  if (fd < 0)
    return NULL;
  void *ring = mmap(NULL, ring_size(), PROT_READ, MAP_SHARED, fd, 0);
  pi_close_fd(fd);
  return ring == MAP_FAILED ? NULL : ring;
}

static const volatile struct switch_record *record_at(const struct pi_off_cpu *source,
                                                      uint64_t position) {
  const volatile char *records = (const volatile char *)source->ring + source->ring->data_offset;
  return (const volatile void *)(records + (position & (source->ring->data_size - 1)));
}

static void add_wait(uint64_t *waits, uint64_t ns, bool preempted) {
  waits[PI_OFF_CPU] += ns;
  waits[PI_PREEMPTED] += preempted ? ns : 0;
}

/* Where records were overwritten, the total still follows from the time that the kernel says the
 * thread ran. It is split as the records that are left are. */
static void add_overwritten(uint64_t *waits, uint64_t wall_ns, uint64_t running_ns) {
  uint64_t total = beyond(wall_ns, running_ns);
  if (waits[PI_OFF_CPU])
    waits[PI_PREEMPTED] =
        (uint64_t)((pi_unsigned_wide)total * waits[PI_PREEMPTED] / waits[PI_OFF_CPU]);
  waits[PI_OFF_CPU] = total;
}

/* Reads the records before `head`, and moves `source` past them. */
static void read_records(struct pi_off_cpu *source, uint64_t head, uint64_t *waits) {
  uint64_t room = source->ring->data_size, running_ns = source->ring->time_running;
  bool overwritten = head - source->seen > room;
  uint64_t in_ns = source->wall_ns, out_ns = 0;
  bool preempted = false;
  for (uint64_t at = overwritten ? head - room : source->seen; at < head;
       at += sizeof(struct switch_record)) {
    const volatile struct switch_record *record = record_at(source, at);
    if (record->header.misc & PERF_RECORD_MISC_SWITCH_OUT) {
      out_ns = record->ns;
      preempted = record->header.misc & PERF_RECORD_MISC_SWITCH_OUT_PREEMPT;
    } else {
      in_ns = record->ns;
      add_wait(waits, out_ns ? beyond(in_ns, out_ns) : 0, preempted);
      out_ns = 0;
    }
  }
  if (overwritten)
    add_overwritten(waits, in_ns - source->wall_ns, running_ns - source->running_ns);
  if (out_ns)
    add_wait(waits, beyond(clock_ns(CLOCK_MONOTONIC), out_ns), preempted);
  source->seen = head;
  source->wall_ns = in_ns;
  source->running_ns = running_ns;
}

static void read_ring(struct pi_off_cpu *source, uint64_t *waits) {
  for (;;) {
    struct pi_off_cpu after = *source;
    uint64_t head = *source->head;
    __atomic_thread_fence(__ATOMIC_ACQUIRE);
    waits[PI_OFF_CPU] = waits[PI_PREEMPTED] = 0;
    read_records(&after, head, waits);
    __atomic_thread_fence(__ATOMIC_ACQUIRE);
    /* Newer records matter only if they can have overwritten those that were read. */
    if (*source->head == head || *source->head - source->seen < source->ring->data_size) {
      *source = after;
      return;
    }
  }
}

struct waiting {
  uint64_t in_gap_ns; /* since the last reading, as far as the clocks can tell */
  bool may_be_older;  /* there was time for it between the last asking and that reading */
};

static struct waiting read_clocks(struct pi_off_cpu *source) {
  uint64_t running_ns = clock_ns(source->cpu_clock), wall_ns = clock_ns(CLOCK_MONOTONIC);
  uint64_t now = pi_time();
  uint64_t gap_ns = pi_scale_to_ns(source->ns_scale, now - source->last_reading);
  uint64_t since_ns = wall_ns - source->wall_ns;
  uint64_t waited = running_ns ? beyond(since_ns, running_ns - source->running_ns) : 0;
  source->wall_ns = wall_ns;
  source->running_ns = running_ns;
  source->last_reading = now;
  if (waited < SHORTEST_WAIT_NS)
    return (struct waiting){0};
  return (struct waiting){waited < gap_ns ? waited : gap_ns, since_ns > gap_ns + LONG_GAP_NS};
}

/* The thread's voluntary switches since this was last asked. */
static uint64_t new_blocks(struct pi_off_cpu *source) {
  struct rusage usage;
  uint64_t before = source->blocks;
  if (getrusage(RUSAGE_THREAD, &usage) == 0)
    source->blocks = (uint64_t)usage.ru_nvcsw;
  return source->blocks - before;
}

static void watch_short_gaps(struct pi_off_cpu *source, unsigned askings) {
  if (!askings != !source->watchful_askings)
    source->long_gap = pi_scale_from_ns(source->ns_scale, askings ? SHORTEST_WAIT_NS : LONG_GAP_NS);
  source->watchful_askings = askings;
}

static void ask_kernel(struct pi_off_cpu *source, uint64_t *waits) {
  struct waiting waiting = read_clocks(source);
  uint64_t blocks = waiting.in_gap_ns ? new_blocks(source) : 0;
  waits[PI_OFF_CPU] = waiting.in_gap_ns;
  waits[PI_PREEMPTED] = blocks ? 0 : waiting.in_gap_ns;
  bool is_short = waiting.in_gap_ns && waiting.in_gap_ns < LONG_GAP_NS;
  if ((blocks > 1 && waiting.may_be_older) || (source->watchful_askings && is_short))
    watch_short_gaps(source, WATCHFUL_ASKINGS);
  else if (source->watchful_askings)
    watch_short_gaps(source, source->watchful_askings - 1);
}

void pi_off_cpu_take(struct pi_off_cpu *source, uint64_t *waits) {
  if (source->ring) {
    read_ring(source, waits);
    return;
  }
  int error_number = errno;
  ask_kernel(source, waits);
  errno = error_number;
}

void pi_off_cpu_peek(const struct pi_off_cpu *source, uint64_t *waits) {
  struct pi_off_cpu copy = *source;
  waits[PI_PREEMPTED] = 0;
  if (copy.ring)
    read_ring(&copy, waits);
  else
    waits[PI_OFF_CPU] = read_clocks(&copy).in_gap_ns;
}

void pi_off_cpu_open(struct pi_off_cpu *source, uint64_t ns_scale) {
  *source = (struct pi_off_cpu){.head = &never_seen, .ring = map_ring(), .ns_scale = ns_scale};
  if (source->ring) {
    source->head = (const volatile uint64_t *)&source->ring->data_head;
    source->seen = *source->head;
    source->wall_ns = clock_ns(CLOCK_MONOTONIC);
    source->running_ns = source->ring->time_running;
    (void)record_at(source, 0)->ns; /* its page fault would be some function's */
  } else {
    source->long_gap = pi_scale_from_ns(source->ns_scale, LONG_GAP_NS);
    pthread_getcpuclockid(pthread_self(), &source->cpu_clock);
    new_blocks(source);
  }
  uint64_t before_now[PI_WAITS];
  pi_off_cpu_take(source, before_now);
}

void pi_off_cpu_close(struct pi_off_cpu *source) {
  if (source->ring)
    munmap((void *)source->ring, ring_size());
}

void pi_off_cpu_abandon(const struct pi_off_cpu *source) {
  if (!pi_map_blank(source->ring, ring_size()))
    return;
  struct perf_event_mmap_page *ring = (struct perf_event_mmap_page *)source->ring;
  ring->data_offset = ring->data_size = ring_size() / 2;
  ring->data_head = source->seen;
}
