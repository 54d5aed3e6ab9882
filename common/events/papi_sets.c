#include "common/events/papi_sets.h"

#include "common/events/library.h"

#include <fcntl.h>
#include <sched.h>
#include <stdatomic.h>
#include <string.h>

/* PAPI takes the lowest free fds and lets them leak through exec. So, while it opens its
 * events, every free number below ours is plugged. Each plug costs two system calls, which is why
 * ours start lower here than for the direct reader. */
enum {
  MOST_PLUGS = 1024,
  MOST_FDS = 2 * PI_MAX_TERMS,
};

struct plugs {
  unsigned count, vacancy_count;
  int numbers[MOST_PLUGS];
  int vacancies[MOST_FDS]; /* the numbers that PAPI will get */
};

static atomic_flag plugs_lock = ATOMIC_FLAG_INIT;
static struct plugs plugs;

/* PAPI_start resets a software-defined counter for every thread that reads it, so all threads use
 * one set that is never restarted. A set has one buffer, hence the lock. */
static atomic_flag shared_lock = ATOMIC_FLAG_INIT;
static struct pi_papi_set shared_set;
static pid_t shared_set_starter;

static void lock(atomic_flag *flag) {
  while (atomic_flag_test_and_set(flag))
    sched_yield();
}

static void plug_low_fds(void) {
  int first_high = pi_first_high_fd();
  first_high = first_high < MOST_PLUGS ? first_high : MOST_PLUGS;
  lock(&plugs_lock);
  plugs.count = plugs.vacancy_count = 0;
  int original = open("/", O_PATH | O_CLOEXEC);
  for (int number = original; number >= 0; number = fcntl(original, F_DUPFD_CLOEXEC, 0)) {
    if (number < first_high && plugs.count < MOST_PLUGS)
      plugs.numbers[plugs.count++] = number;
    else
      plugs.vacancies[plugs.vacancy_count++] = number;
    if (plugs.vacancy_count == MOST_FDS)
      break;
  }
  for (unsigned i = 0; i < plugs.vacancy_count; i++)
    pi_close_fd(plugs.vacancies[i]);
}

static void unplug_and_adopt(struct pi_papi_sets *sets) {
  for (unsigned i = 0; i < plugs.count; i++)
    pi_close_fd(plugs.numbers[i]);
  for (unsigned i = 0; i < plugs.vacancy_count && sets->fd_count < MOST_FDS; i++) {
    struct pi_perf_fd fd = pi_perf_fd_of(plugs.vacancies[i]);
    if (fd.id) {
      fcntl(fd.number, F_SETFD, FD_CLOEXEC);
      sets->fds[sets->fd_count++] = fd;
    }
  }
  atomic_flag_clear(&plugs_lock);
}

static bool succeeded(struct pi_papi_sets *sets, int status) {
  sets->error = sets->error ? sets->error : status;
  return status == PAPI_OK;
}

static void destroy_set(const struct pi_papi *papi, struct pi_papi_set *set) {
  papi->cleanup_eventset(set->handle);
  papi->destroy_eventset(&set->handle);
}

/* The result has no terms if it is not running. */
static struct pi_papi_set start_set(struct pi_papi_sets *sets, const struct pi_event_plan *plan,
                                    uint32_t terms) {
  struct pi_papi_set set = {.handle = PAPI_NULL};
  if (!succeeded(sets, sets->papi->create_eventset(&set.handle)))
    return set;
  for (unsigned term = 0; term < plan->term_count; term++)
    if (terms >> term & 1 &&
        succeeded(sets, sets->papi->add_named_event(set.handle, plan->terms[term].papi_name)))
      set.terms |= 1U << term;
  if (!set.terms || !succeeded(sets, sets->papi->start(set.handle))) {
    destroy_set(sets->papi, &set);
    set.terms = 0;
  }
  return set;
}

static struct pi_papi_set join_shared_set(struct pi_papi_sets *sets,
                                          const struct pi_event_plan *plan, uint32_t terms) {
  lock(&shared_lock);
  if (!shared_set.terms) {
    shared_set = start_set(sets, plan, terms);
    shared_set.is_shared = true;
    shared_set_starter = gettid();
  }
  struct pi_papi_set set = shared_set;
  atomic_flag_clear(&shared_lock);
  return set;
}

static void start_component(struct pi_papi_sets *sets, const struct pi_event_plan *plan,
                            uint32_t terms, bool is_trial) {
  const PAPI_component_info_t *info =
      sets->papi->get_component_info(plan->terms[__builtin_ctz(terms)].component);
  bool is_sde = info && strcmp(info->name, "sde") == 0;
  bool opens_fds = info && strstr(info->name, "perf_event");
  if (opens_fds)
    plug_low_fds();
  struct pi_papi_set set =
      is_sde && !is_trial ? join_shared_set(sets, plan, terms) : start_set(sets, plan, terms);
  if (opens_fds)
    unplug_and_adopt(sets);
  if (set.terms)
    sets->sets[sets->set_count++] = set;
  sets->terms |= set.terms;
  sets->silent |= is_sde ? set.terms : 0;
}

void pi_papi_sets_open(struct pi_papi_sets *sets, const struct pi_event_plan *plan, uint32_t terms,
                       bool is_trial) {
  *sets = (struct pi_papi_sets){.papi = terms ? pi_papi() : NULL};
  while (terms && sets->papi) {
    int component = plan->terms[__builtin_ctz(terms)].component;
    uint32_t same = 0;
    for (unsigned term = 0; term < plan->term_count; term++)
      same |= (uint32_t)(plan->terms[term].component == component) << term;
    start_component(sets, plan, terms & same, is_trial);
    terms &= ~same;
  }
}

static bool fds_intact(const struct pi_papi_sets *sets) {
  for (unsigned i = 0; i < sets->fd_count; i++)
    if (!pi_perf_fd_is_ours(&sets->fds[i]))
      return false;
  return true;
}

static void store_values(struct pi_papi_sets *sets, uint32_t terms, const long long *values,
                         uint64_t *totals) {
  for (; terms; terms &= terms - 1, values++) {
    unsigned term = (unsigned)__builtin_ctz(terms);
    /* PAPI reads -1 from a software-defined event until it is registered. */
    if (*values != -1)
      sets->silent &= ~(1U << term);
    totals[term] = sets->silent >> term & 1 ? 0 : (uint64_t)*values;
  }
}

uint32_t pi_papi_sets_read(struct pi_papi_sets *sets, uint64_t *totals) {
  if (!fds_intact(sets))
    return 0;
  uint32_t done = 0;
  for (const struct pi_papi_set *set = sets->sets; set < sets->sets + sets->set_count; set++) {
    long long values[PI_MAX_TERMS];
    if (set->is_shared)
      lock(&shared_lock);
    int status = sets->papi->read(set->handle, values);
    if (set->is_shared)
      atomic_flag_clear(&shared_lock);
    if (status == PAPI_OK) {
      store_values(sets, set->terms, values, totals);
      done |= set->terms;
    }
  }
  return done;
}

static void forget(struct pi_papi_sets *sets) {
  while (sets->fd_count)
    pi_perf_fd_close(&sets->fds[--sets->fd_count]);
  sets->set_count = sets->terms = 0;
}

void pi_papi_sets_close(struct pi_papi_sets *sets) {
  /* Otherwise PAPI would close what is now the program's. */
  if (sets->set_count && fds_intact(sets)) {
    for (unsigned i = 0; i < sets->set_count; i++) {
      long long values[PI_MAX_TERMS];
      if (sets->sets[i].is_shared)
        continue;
      sets->papi->stop(sets->sets[i].handle, values);
      destroy_set(sets->papi, &sets->sets[i]);
    }
    if (gettid() != getpid() && gettid() != shared_set_starter)
      sets->papi->unregister_thread();
  }
  forget(sets);
}

void pi_papi_sets_abandon(struct pi_papi_sets *sets) {
  atomic_flag_clear(&plugs_lock);
  atomic_flag_clear(&shared_lock);
  shared_set.terms = 0;
  if (sets->set_count)
    pi_library_after_fork();
  forget(sets);
}
