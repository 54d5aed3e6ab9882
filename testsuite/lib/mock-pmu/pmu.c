#include "pmu.h"

#include <errno.h>
#include <stddef.h>

enum {
  WIDTH = 48,
  START = -1000, /* as the kernel does, counters start below zero; here so near it that they wrap */
  STEP_NS = 1000000,
  FIXED = 1 << 30,
  METRICS = 1 << 29,
  FIXED_BITS = 32, /* where the fixed counters start in a mask of counters */
  GARBAGE = 12345,
};

struct machine machine;
uint64_t sequence;
static struct event *events;

static bool is_generic(const struct event *event) {
  return event->attr.type == PERF_TYPE_HARDWARE || event->attr.type == PERF_TYPE_HW_CACHE;
}

static bool is_uncore(const struct event *event) {
  return event->attr.type >= FIRST_UNCORE_TYPE;
}

/* Intel's code of an event; other generic ones get a number that is no code. */
static uint64_t code_of(const struct event *event) {
  static const uint64_t generic[] = {0x3c, 0xc0, 0x4f2e, 0x412e, 0xc4, 0xc5, 0x13c, 1, 2, 0x300};
  uint32_t config = (uint32_t)event->attr.config;
  if (event->attr.type == PERF_TYPE_HARDWARE)
    return generic[config % 10];
  return is_generic(event) ? 0x1000000 + config : config;
}

static bool is_metric(const struct event *event) {
  return machine.kinds[event->kind].fixed > 3 && (code_of(event) & ~0x700UL) == 0x8000;
}

/* Takes a counter from `taken`, and returns the page's index for it; 0 if there is none. */
static uint32_t take_counter(const struct event *event, uint64_t *taken) {
  static const uint64_t on_fixed[] = {0xc0, 0x3c, 0x300, 0x400};
  const struct kind *kind = &machine.kinds[event->kind];
  uint64_t code = code_of(event);
  if (is_metric(event))
    return METRICS + 1;
  for (unsigned i = 0; i < kind->fixed && i < 4; i++)
    if (code == on_fixed[i] && !(*taken >> (FIXED_BITS + i) & 1)) {
      *taken |= UINT64_C(1) << (FIXED_BITS + i);
      return FIXED + i + 1;
    }
  /* Intel's events of retired loads fit the first four only, and its event 0 fits none. */
  unsigned count = kind->fixed && (code & 0xfe) == 0xd0 ? 4 : kind->general;
  for (unsigned step = 0; step < count && (code & 0xff || code > 0xffffff || !kind->fixed);
       step++) {
    unsigned i = machine.from_top ? count - 1 - step : step;
    if (!(*taken >> i & 1)) {
      *taken |= UINT64_C(1) << i;
      return i + 1;
    }
  }
  return 0;
}

static bool take_counters(const struct event *leader, uint64_t *taken) {
  uint64_t more = *taken;
  for (struct event *event = events; event; event = event->next)
    if (event->leader == leader && !(event->index = take_counter(event, &more)))
      return false;
  *taken = more;
  return true;
}

static int find_kind(struct event *event) {
  uint64_t type = is_generic(event) ? event->attr.config >> PERF_PMU_TYPE_SHIFT : event->attr.type;
  while (event->kind < machine.kind_count && machine.kinds[event->kind].type != type)
    event->kind++;
  if (event->kind == machine.kind_count && machine.kind_count && (!type || type == PERF_TYPE_RAW))
    event->kind = 0;
  if (event->kind == machine.kind_count ||
      (event->cpu >= 0 && event->kind != (event->cpu ? machine.kind_count - 1 : 0)))
    return ENOENT;
  return event->kind == event->leader->kind ? 0 : EINVAL;
}

static int check(struct event *event) {
  const struct perf_event_attr *attr = &event->attr;
  if (is_uncore(event))
    return event->cpu < 0 || attr->exclude_kernel || attr->exclude_guest ? EINVAL : 0;
  int error = find_kind(event);
  if (error)
    return error;
  uint64_t taken = 0;
  bool is_led = !is_metric(event) || code_of(event->leader) == 0x400;
  return is_led && take_counters(event->leader, &taken) ? 0 : EINVAL;
}

int pmu_add(struct event *event) {
  struct event **end = &events;
  while (*end)
    end = &(*end)->next;
  *end = event;
  int error = check(event);
  if (error) {
    *end = NULL;
    return error;
  }
  machine.opens++;
  machine.reservations += events == event;
  event->born = ++sequence;
  event->enabled = !event->attr.disabled;
  event->page->cap_user_rdpmc = !machine.no_rdpmc;
  event->page->pmc_width = WIDTH;
  return 0;
}

void pmu_remove(struct event *event) {
  for (struct event **link = &events; *link;) {
    if ((*link)->leader == event)
      (*link)->leader = *link;
    if (*link == event)
      *link = event->next;
    else
      link = &(*link)->next;
  }
}

static bool is_enabled_for(const struct event *leader, const struct task *task) {
  if (leader->failed)
    return false;
  if (leader->cpu >= 0)
    return leader->enabled && (is_uncore(leader) || (unsigned)leader->cpu == task->kind);
  bool enabled = leader->enabled || (leader->attr.enable_on_exec && task->last_exec > leader->born);
  while (task && task->id != leader->task && leader->attr.inherit && task->born > leader->born)
    task = task->parent;
  return enabled && task && task->id == leader->task;
}

static void publish(struct event *event) {
  struct perf_event_mmap_page *page = event->page;
  page->lock += 2;
  page->index = event->running && !machine.no_rdpmc ? event->index : 0;
  page->offset = (int64_t)event->count - (page->index ? START : 0);
  page->time_enabled = event->enabled_ns;
  page->time_running = event->running_ns;
}

static void schedule_groups(const struct task *task, bool pinned, uint64_t *taken) {
  for (struct event *leader = events; leader; leader = leader->next) {
    if (leader->leader != leader || leader->attr.pinned != pinned)
      continue;
    bool wanted = is_enabled_for(leader, task) && (leader->kind == task->kind || is_uncore(leader));
    leader->running = wanted && (is_uncore(leader) || take_counters(leader, taken));
    leader->failed |= wanted && !leader->running && pinned && leader->task == task->id;
  }
}

/* Sets `running` for this task's events, and brings its own pages up to date. */
static void schedule(const struct task *task) {
  uint64_t taken = machine.occupied ? UINT64_MAX : 0;
  if (machine.watchdog)
    take_counter(&(struct event){.kind = task->kind}, &taken);
  schedule_groups(task, true, &taken);
  schedule_groups(task, false, &taken);
  for (struct event *event = events; event; event = event->next) {
    event->running = event->leader->running;
    if (event->task == task->id && event->page->index != (event->running ? event->index : 0))
      publish(event);
  }
}

/* An inherited copy of a pinned group that has failed stops both of its times, unseen. */
void pmu_advance(const struct task *task, uint64_t steps) {
  schedule(task);
  for (struct event *event = events; event; event = event->next) {
    const struct event *leader = event->leader;
    bool has_stopped = leader->attr.pinned && !event->running && leader->kind == task->kind;
    if (steps && is_enabled_for(leader, task) && !has_stopped)
      event->enabled_ns += STEP_NS;
    if (steps && event->running) {
      event->running_ns += STEP_NS;
      event->count += steps * (machine.weigh ? code_of(event) : 1);
    }
  }
}

unsigned pmu_read(const struct task *task, const struct event *leader, uint64_t *words) {
  pmu_advance(task, (uint64_t)machine.read_cost);
  if (leader->failed)
    return 0;
  uint64_t format = leader->attr.read_format;
  unsigned count = 1;
  words[0] = format & PERF_FORMAT_GROUP ? 0 : leader->count;
  if (format & PERF_FORMAT_TOTAL_TIME_ENABLED)
    words[count++] = leader->enabled_ns;
  if (format & PERF_FORMAT_TOTAL_TIME_RUNNING)
    words[count++] = leader->running_ns;
  for (struct event *event = events; event; event = event->next)
    if (event->leader == leader && format & PERF_FORMAT_GROUP) {
      words[count++] = event->count;
      words[0]++;
    }
  return count;
}

/* Every fifth read is overtaken by a context switch, which moves counts into the offsets. */
bool pmu_rdpmc(struct task *task, uint32_t counter, uint64_t *value) {
  static unsigned reads;
  bool switches = ++reads % 5 == 0;
  if (switches && machine.wander)
    task->kind = (task->kind + 1) % machine.kind_count;
  pmu_advance(task, switches ? 0 : (uint64_t)machine.read_cost);
  *value = GARBAGE;
  for (struct event *event = events; event; event = event->next) {
    if (event->task == task->id && switches)
      publish(event);
    else if (event->task == task->id && event->page->index == counter + 1 && counter != METRICS)
      *value = (event->count - (uint64_t)event->page->offset) & ((UINT64_C(1) << WIDTH) - 1);
  }
  const struct kind *kind = &machine.kinds[task->kind];
  if (counter == METRICS)
    return kind->fixed > 3;
  return !machine.no_rdpmc &&
         (counter & FIXED ? counter - FIXED < kind->fixed : counter < kind->general);
}
