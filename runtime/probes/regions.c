#include "runtime/probes/regions.h"

#include "papiinstr.h"
#include "runtime/guard.h"
#include "runtime/message.h"
#include "runtime/probes/calls.h"
#include "runtime/probes/probe.h"
#include "runtime/process/process.h"

#include <string.h>

/* Hand-written assembly often calls with a stack that is not aligned. */
#if defined(__x86_64__)
#define ENTRY_POINT PI_EXPORT __attribute__((force_align_arg_pointer))
#else
#define ENTRY_POINT PI_EXPORT
#endif

enum {
  LONGEST_FORTRAN_NAME = 1023
};

static const char caliper_name[] = "Caliper 1";
static _Thread_local bool ready;

static void report_misuse(const struct pi_site *site, const char *what) {
  if (pi_first_time(&((struct pi_site *)site)->misuse_reported))
    pi_warn("region \"%s\" %s", site->description.name, what);
}

void pi_report_open_region(const struct pi_frame *frame) {
  report_misuse(pi_arc_site(frame->arc),
                "was not ended; it is closed with the call, region or thread that it began in");
}

/* Calibration uses the public functions, so this thread must count as ready first. */
static PI_COLD void get_ready(void) {
  struct pi_interlude interlude;
  pi_interlude_begin(&interlude);
  ready = true;
  pi_process_start_regions();
  pi_interlude_end(&interlude);
}

PI_INLINE struct pi_thread *claim_for_region(uintptr_t stack) {
  if (PI_UNLIKELY(!ready))
    get_ready();
  return pi_claim(stack);
}

bool pi_teach_region(struct pi_thread *thread, struct pi_site *site) {
  struct pi_region *region = pi_table_get_named(&thread->regions, &thread->arena, &pi_sites,
                                                site->description.name, sizeof *region);
  if (region)
    region->site = site;
  return region != NULL;
}

static PI_COLD struct pi_site *process_site(const char *name) {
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
  struct pi_pause pause;
  pi_pause(thread, &pause);
  struct pi_site *site = process_site(name);
  if (site)
    pi_teach_region(thread, site);
  pi_resume(thread, &pause);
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
                           enum pi_shape shape) {
  struct pi_arc *arc = pi_ready_arc(thread, site->hash, stack);
  if (PI_UNLIKELY(!arc) && !(arc = pi_prepare_call(thread, site, stack))) {
    pi_count_bare(site);
    return;
  }
  /* It may end in another function than it began in, so it lives as long as the call around it. */
  pi_open(thread, arc, thread->top->stack, shape, PI_ANY_MODE, pi_measuring.costs.region.outer);
}

PI_INLINE void close_region(struct pi_thread *thread, enum pi_shape shape) {
  struct pi_frame *frame = thread->top;
  if (!frame->weight) {
    pi_skip(thread, frame);
    return;
  }
  uint64_t now[PI_MAX_WIDTH];
  uint64_t ended = pi_read(thread, shape, PI_ANY_MODE, false, pi_measuring.costs.region.inner, now);
  pi_finish(thread, frame, shape, ended, now);
}

ENTRY_POINT void papiinstr_begin(const char *name) {
  if (PI_UNLIKELY(!name))
    name = "(null)";
  uintptr_t stack = PI_STACK_HERE() + PI_OWNS_FRAME;
  struct pi_thread *thread = claim_for_region(stack);
  if (PI_UNLIKELY(!thread)) {
    const struct pi_site *site = process_site(name);
    if (site)
      pi_count_bare(site);
    return;
  }
  const struct pi_site *site = site_named(thread, name);
  if (site && !site->off && pi_measuring.shape == PI_SHAPE_NONE)
    open_region(thread, site, stack, PI_SHAPE_NONE);
  else if (site && !site->off)
    open_region(thread, site, stack, PI_SHAPE_ANY);
  pi_release(thread);
}

/* Makes the site's region the top frame, if it is open within the current call. */
static PI_COLD bool uncover(struct pi_thread *thread, const struct pi_site *site, uintptr_t stack) {
  if (stack > thread->top->stack)
    pi_close_abandoned(thread, stack);
  const struct pi_frame *frame = thread->top;
  while (pi_is_region(frame) && pi_arc_site(frame->arc) != site)
    frame = frame->caller;
  if (pi_is_region(frame)) {
    pi_close_above(thread, frame, pi_no_cost);
    return true;
  }
  if (!site->misuse_reported) {
    struct pi_pause pause;
    pi_pause(thread, &pause);
    report_misuse(site, "was ended where it is not open; that end is ignored");
    pi_resume(thread, &pause);
  }
  return false;
}

ENTRY_POINT void papiinstr_end(const char *name) {
  if (PI_UNLIKELY(!name))
    name = "(null)";
  uintptr_t stack = PI_STACK_HERE() + PI_OWNS_FRAME;
  struct pi_thread *thread = claim_for_region(stack);
  if (PI_UNLIKELY(!thread))
    return;
  const struct pi_site *site = site_named(thread, name);
  if (site && !site->off &&
      (pi_arc_site(thread->top->arc) == site || uncover(thread, site, stack))) {
    if (pi_measuring.shape == PI_SHAPE_NONE)
      close_region(thread, PI_SHAPE_NONE);
    else
      close_region(thread, PI_SHAPE_ANY);
  }
  pi_release(thread);
}

ENTRY_POINT void start_caliper(void) {
  papiinstr_begin(caliper_name);
}

ENTRY_POINT void end_caliper(void) {
  papiinstr_end(caliper_name);
}

/* The names that gfortran calls. It passes a string's length after the arguments, and pads the
 * string with spaces. */
void papiinstr_begin_(const char *name, size_t length);
void papiinstr_end_(const char *name, size_t length);
PI_EXPORT void start_caliper_(void) __attribute__((alias("start_caliper")));
PI_EXPORT void end_caliper_(void) __attribute__((alias("end_caliper")));

static void with_c_string(void (*use)(const char *), const char *name, size_t length) {
  char text[LONGEST_FORTRAN_NAME + 1];
  while (length && name[length - 1] == ' ')
    length--;
  if (length > LONGEST_FORTRAN_NAME)
    length = LONGEST_FORTRAN_NAME;
  memcpy(text, name, length);
  text[length] = '\0';
  use(text);
}

PI_EXPORT void papiinstr_begin_(const char *name, size_t length) {
  with_c_string(papiinstr_begin, name, length);
}

PI_EXPORT void papiinstr_end_(const char *name, size_t length) {
  with_c_string(papiinstr_end, name, length);
}
