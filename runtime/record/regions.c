#include "runtime/record/regions.h"

#include "runtime/base/lock.h"
#include "runtime/record/probe.h"
#include "runtime/record/unwind.h"

#include <string.h>

bool pi_teach_region(struct pi_thread *thread, struct pi_site *site) {
  struct pi_region *region = pi_table_get_named(&thread->regions, &thread->arena, &pi_sites,
                                                site->description.name, sizeof *region);
  if (region)
    region->site = site;
  return region != NULL;
}

static PI_COLD struct pi_site *process_site(const char *name) {
  if (pi_is_unmeasured_child())
    return NULL;
  struct pi_guard guard;
  pi_lock(&guard);
  struct pi_site *site = pi_sites_region(name);
  pi_unlock(&guard);
  return site;
}

static const struct pi_site *look_up(struct pi_thread *thread, const char *name) {
  const struct pi_region *region = pi_table_find_named(&thread->regions, &pi_sites, name);
  if (region)
    return region->site;
  struct pi_overhead overhead;
  pi_overhead_begin(thread, &overhead);
  struct pi_site *site = process_site(name);
  if (site)
    pi_teach_region(thread, site);
  pi_overhead_end(thread, &overhead);
  return site;
}

/* Names are mostly literals, so their address finds the site without hashing the text. The text is
 * compared all the same, since a buffer can hold another name next time. Null if memory ran out. */
PI_INLINE const struct pi_site *site_named(struct pi_thread *thread, const char *name) {
  uintptr_t address = (uintptr_t)name;
  const struct pi_site **cached =
      &thread->region_cache[(address ^ address >> 6) % PI_REGION_CACHE_SIZE];
  if (PI_UNLIKELY(!*cached || strcmp((*cached)->description.name, name) != 0))
    *cached = look_up(thread, name);
  return *cached;
}

PI_INLINE void open_region(struct pi_thread *thread, const struct pi_site *site, uintptr_t stack,
                           enum pi_reader reader) {
  struct pi_callpath *callpath = pi_ready_callpath(thread, site->hash, stack);
  if (PI_UNLIKELY(!callpath || pi_is_being_copied(thread)) &&
      !(callpath = pi_prepare_call(thread, site, stack))) {
    pi_count_unmeasured(site);
    pi_release(thread);
    return;
  }
  /* It may end in another function than it began in, so it lives as long as the call around it. */
  struct pi_frame *frame =
      pi_open(thread, callpath, thread->top->stack, reader, pi_measuring.costs.region.outer);
  if (frame->weight)
    pi_hand_over(thread, frame);
  else
    pi_release(thread);
}

/* Its end may come after the pause, and must then close no other region. */
static void skip_region(struct pi_thread *thread) {
  struct pi_frame *top = thread->top;
  top->paused_regions++;
  if (top->depth)
    top->token.inert |= PI_TOKEN_SPECIAL;
  pi_release(thread);
}

void pi_begin_region(const char *name, uintptr_t stack) {
  struct pi_thread *thread = pi_claim(stack);
  if (PI_UNLIKELY(pi_is_paused()) && !(thread && thread->calibrates)) {
    if (thread)
      skip_region(thread);
    return;
  }
  const struct pi_site *site = thread ? site_named(thread, name) : process_site(name);
  if (PI_UNLIKELY(!thread)) {
    if (site)
      pi_count_unmeasured(site);
  } else if (PI_UNLIKELY(!site || site->off)) {
    if (site)
      pi_count_switched_off(thread, 1);
    pi_release(thread);
  } else if (pi_measuring.reader == PI_READER_NONE) {
    open_region(thread, site, stack, PI_READER_NONE);
  } else if (thread->counters.reader == PI_READER_RING) {
    open_region(thread, site, stack, PI_READER_RING);
  } else {
    open_region(thread, site, stack, PI_READER_ANY);
  }
}

static bool is_region_of(const struct pi_frame *frame, const struct pi_site *site) {
  const struct pi_site *open = pi_callpath_site(frame->callpath);
  return open == site || open == site->forked;
}

/* Makes the site's region the top frame, if it is open within the current call. */
static PI_COLD bool uncover(struct pi_thread *thread, const struct pi_site *site, uintptr_t stack) {
  if (stack > thread->top->stack)
    pi_close_abandoned(thread, stack);
  const struct pi_frame *frame = thread->top;
  while (pi_is_region(frame) && !is_region_of(frame, site))
    frame = frame->caller;
  if (pi_is_region(frame)) {
    pi_close_above(thread, frame, pi_no_cost);
    return true;
  }
  if (!site->misuse_reported) {
    struct pi_overhead overhead;
    pi_overhead_begin(thread, &overhead);
    pi_report_unopened_region(site);
    pi_overhead_end(thread, &overhead);
  }
  return false;
}

PI_INLINE void close_region(struct pi_thread *thread, enum pi_reader reader) {
  struct pi_frame *frame = thread->top;
  if (!frame->weight) {
    frame->token.inert = 0;
    pi_skip(thread, frame);
    pi_release(thread);
    return;
  }
  uint64_t now[PI_MAX_MEASURES];
  uint64_t ended = pi_read(thread, reader, PI_ANY_MODE, PI_CLOSING_AFTER_FENCE,
                           pi_measuring.costs.region.inner, now);
  pi_close_after_reading(thread, frame, reader, PI_ANY_MODE, ended, now);
}

void pi_end_region(const char *name, uintptr_t stack) {
  pi_wait_for_earlier_work();
  struct pi_thread *thread = pi_claim(stack);
  if (PI_UNLIKELY(!thread))
    return;
  if (PI_UNLIKELY(thread->top->paused_regions)) {
    thread->top->paused_regions--;
    pi_release(thread);
    return;
  }
  const struct pi_site *site = site_named(thread, name);
  if (!site || site->off ||
      (pi_callpath_site(thread->top->callpath) != site && !uncover(thread, site, stack)))
    pi_release(thread);
  else if (pi_measuring.reader == PI_READER_NONE)
    close_region(thread, PI_READER_NONE);
  else if (thread->counters.reader == PI_READER_RING)
    close_region(thread, PI_READER_RING);
  else
    close_region(thread, PI_READER_ANY);
}
