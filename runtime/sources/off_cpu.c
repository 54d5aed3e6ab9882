#include "runtime/sources/off_cpu.h"

#include "common/events/fds.h"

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

/* Waits that were too short to be asked about are dropped: they were not in this gap. */
static uint64_t read_clocks(struct pi_off_cpu *source) {
  uint64_t running_ns = clock_ns(source->cpu_clock), wall_ns = clock_ns(CLOCK_MONOTONIC);
  uint64_t now = pi_time();
  uint64_t gap_ns =
      (uint64_t)((pi_unsigned_wide)(now - source->last_reading) * LONG_GAP_NS / source->long_gap);
  uint64_t waited =
      running_ns ? beyond(wall_ns - source->wall_ns, running_ns - source->running_ns) : 0;
  source->wall_ns = wall_ns;
  source->running_ns = running_ns;
  source->last_reading = now;
  return waited < SHORTEST_WAIT_NS ? 0 : waited < gap_ns ? waited : gap_ns;
}

static bool has_blocked(struct pi_off_cpu *source) {
  struct rusage usage;
  uint64_t before = source->blocks;
  if (getrusage(RUSAGE_THREAD, &usage) == 0)
    source->blocks = (uint64_t)usage.ru_nvcsw;
  return source->blocks != before;
}

void pi_off_cpu_take(struct pi_off_cpu *source, uint64_t *waits) {
  if (source->ring) {
    read_ring(source, waits);
    return;
  }
  int error_number = errno;
  waits[PI_OFF_CPU] = read_clocks(source);
  waits[PI_PREEMPTED] = waits[PI_OFF_CPU] && !has_blocked(source) ? waits[PI_OFF_CPU] : 0;
  errno = error_number;
}

void pi_off_cpu_peek(const struct pi_off_cpu *source, uint64_t *waits) {
  struct pi_off_cpu copy = *source;
  waits[PI_PREEMPTED] = 0;
  if (copy.ring)
    read_ring(&copy, waits);
  else
    waits[PI_OFF_CPU] = read_clocks(&copy);
}

void pi_off_cpu_open(struct pi_off_cpu *source, uint64_t ns_scale) {
  *source = (struct pi_off_cpu){.head = &never_seen, .ring = map_ring()};
  if (source->ring) {
    source->head = (const volatile uint64_t *)&source->ring->data_head;
    source->seen = *source->head;
    source->wall_ns = clock_ns(CLOCK_MONOTONIC);
    source->running_ns = source->ring->time_running;
    (void)record_at(source, 0)->ns; /* its page fault would be some function's */
  } else {
    source->long_gap = (uint64_t)(((pi_unsigned_wide)LONG_GAP_NS << 64) / ns_scale);
    pthread_getcpuclockid(pthread_self(), &source->cpu_clock);
    has_blocked(source);
  }
  uint64_t before_now[PI_WAITS];
  pi_off_cpu_take(source, before_now);
}

void pi_off_cpu_close(struct pi_off_cpu *source) {
  if (source->ring)
    munmap((void *)source->ring, ring_size());
}
