#include "runtime/snapshot/balances.h"

#include "runtime/base/options.h"

#include <stdlib.h>
#include <string.h>

/* Owner: as in pi_balances_of. */
struct account {
  struct pi_entry entry;
  struct pi_balances balances;
  /* These are a call path's, once it has run. */
  struct account *function;
  bool is_region; /* or task, of OpenMP */
  int64_t team;   /* the most threads of a region that it is in; else 0 */
  /* These are of the thread that is being added. */
  pi_wide time[SCOPE_COUNT];
  bool open, ran;
  struct account *caller, *next;
};

struct ledger {
  struct pi_snapshot *snapshot;
  struct account *open; /* a list, with callees before their callers */
};

static struct account *account_of(struct ledger *ledger, const void *owner) {
  return pi_table_get(&ledger->snapshot->balances, &ledger->snapshot->arena, owner, 0,
                      sizeof(struct account));
}

static void open_account(struct account **link, struct account *account) {
  account->open = true;
  account->next = *link;
  *link = account;
}

/* As `f [omp 12]` does. */
static bool names_region(const char *name) {
  size_t length = strlen(name), mark = strlen(" [omp ");
  if (!length || name[--length] != ']')
    return false;
  while (length && name[length - 1] >= '0' && name[length - 1] <= '9')
    length--;
  return length > mark && memcmp(name + length - mark, " [omp ", mark) == 0;
}

/* A thread has time in all that stand above its call paths, whichever thread made those calls. */
static struct account *open_callpath(struct ledger *ledger, const struct pi_callpath_row *row) {
  struct account *first = account_of(ledger, row), **link = &ledger->open;
  for (struct account *account = first; account && !account->open; account = account->caller) {
    open_account(link, account);
    link = &account->next;
    row = row->entry.owner;
    account->caller = row->id ? account_of(ledger, row) : NULL;
  }
  return first;
}

static void add_copy(struct ledger *ledger, const struct pi_callpath_copy *copy) {
  const struct pi_site *site = pi_callpath_site(copy->callpath);
  bool has_own_row = copy->row && copy->row->entry.key == (uintptr_t)site->function;
  if (!has_own_row || site->off || !copy->sums.figures)
    return;
  pi_wide self = pi_sums_read(&copy->sums, PI_SELF, PI_VALUE)[0];
  if (!copy->sums.calls && !self)
    return;
  struct account *function = account_of(ledger, site->function);
  struct account *callpath = open_callpath(ledger, copy->row);
  if (!function->open)
    open_account(&ledger->open, function);
  function->ran = callpath->ran = true;
  callpath->function = function;
  callpath->is_region = names_region(site->description.name);
  function->time[INCLUSIVE] += pi_sums_read(&copy->sums, PI_INCLUSIVE, PI_VALUE)[0];
  function->time[SELF] += self;
  callpath->time[INCLUSIVE] += self;
  callpath->time[SELF] += self;
}

/* Threads past the limit are one sum, in which no single thread's time is known. */
static void close_accounts(struct ledger *ledger, const struct pi_thread *thread, int64_t rank) {
  for (struct account *account; (account = ledger->open); ledger->open = account->next) {
    if (account->caller)
      account->caller->time[INCLUSIVE] += account->time[INCLUSIVE];
    for (enum scope scope = 0; scope < SCOPE_COUNT; scope++) {
      pi_wide time = account->time[scope] > 0 ? account->time[scope] : 0;
      union pi_balance one =
          thread->summed ? pi_balance_of_one(MISSING, MISSING, MISSING)
                         : pi_balance_of_one((int64_t)pi_clock_ns(&ledger->snapshot->clock, time),
                                             (int64_t)thread->index, rank);
      if (scope == INCLUSIVE || account->ran)
        pi_balance_join(&account->balances.of[scope], &one);
      account->time[scope] = 0;
    }
    account->open = account->ran = false;
  }
}

static void add_idle_threads(struct account *account, int64_t team) {
  for (union pi_balance *each = account->balances.of; each < account->balances.of + SCOPE_COUNT;
       each++) {
    if (!each->count || each->count >= team)
      continue;
    each->count = team;
    each->min_ns = each->min_ns == MISSING ? MISSING : 0;
  }
}

/* Threads in general have different jobs, but a team shares one. So under a region, a thread that
 * never ran a row counts too. Callers' rows come first, so each passes its team down. */
static void count_whole_teams(struct ledger *ledger, const struct pi_thread_copy *thread) {
  for (size_t i = 0; i < thread->callpath_count; i++) {
    const struct pi_callpath_copy *copy = &thread->callpaths[i];
    struct account *account = copy->callpath && copy->row
                                  ? pi_table_find(&ledger->snapshot->balances, copy->row, 0)
                                  : NULL;
    if (!account)
      continue;
    int64_t team = account->caller ? account->caller->team : 0;
    int64_t own = account->is_region ? account->balances.of[INCLUSIVE].count : 0;
    account->team = own > team ? own : team;
    add_idle_threads(account, team);
    if (account->function)
      add_idle_threads(account->function, team);
  }
}

void pi_find_balances(struct pi_snapshot *snapshot) {
  struct ledger ledger = {.snapshot = snapshot};
  int64_t rank = pi_options.rank ? strtoll(pi_options.rank, NULL, 10) : MISSING;
  snapshot->balances = (struct pi_table)PI_EMPTY_TABLE;
  for (const struct pi_thread_copy *thread = snapshot->threads; thread; thread = thread->next) {
    for (size_t i = 0; i < thread->callpath_count; i++)
      if (thread->callpaths[i].callpath)
        add_copy(&ledger, &thread->callpaths[i]);
    close_accounts(&ledger, thread->thread, rank);
  }
  for (const struct pi_thread_copy *thread = snapshot->threads; thread; thread = thread->next)
    count_whole_teams(&ledger, thread);
}

struct pi_balances pi_balances_of(const struct pi_snapshot *snapshot, const void *owner) {
  const struct account *account =
      snapshot->balances.count ? pi_table_find(&snapshot->balances, owner, 0) : NULL;
  return account ? account->balances : (struct pi_balances){0};
}
