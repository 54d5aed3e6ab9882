/* The functions of include/papiinstr.h. */
#include "papiinstr.h"

#include "common/request.h"
#include "runtime/process/endings.h"
#include "runtime/process/interception.h"
#include "runtime/process/process.h"
#include "runtime/record/claim.h"
#include "runtime/record/pause.h"
#include "runtime/record/regions.h"
#include "runtime/record/start.h"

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

/* Calibration uses the public functions, so this thread must count as ready first. */
static PI_COLD void get_ready(void) {
  pi_intercept();
  struct pi_own_work work;
  pi_own_work_begin(&work);
  ready = true;
  if (pi_process_expect_results())
    pi_start_regions(papiinstr_begin, papiinstr_end);
  pi_own_work_end(&work);
}

PI_INLINE void probe(void (*step)(const char *, uintptr_t), const char *name, uintptr_t stack) {
  if (PI_UNLIKELY(!ready))
    get_ready();
  step(name ? name : "(null)", stack + PI_OWNS_FRAME);
}

ENTRY_POINT void papiinstr_begin(const char *name) {
  probe(pi_begin_region, name, PI_STACK_HERE());
}

ENTRY_POINT void papiinstr_end(const char *name) {
  probe(pi_end_region, name, PI_STACK_HERE());
}

static void switch_measuring(void (*change)(void)) {
  if (!ready)
    get_ready();
  if (pi_is_unmeasured_child())
    return;
  struct pi_own_work work;
  pi_own_work_begin(&work);
  change();
  pi_own_work_end(&work);
}

ENTRY_POINT void papiinstr_pause(void) {
  switch_measuring(pi_pause);
}

ENTRY_POINT void papiinstr_resume(void) {
  switch_measuring(pi_resume);
}

ENTRY_POINT void papiinstr_snapshot(const char *label) {
  if (!ready)
    get_ready();
  char text[PI_LONGEST_LABEL + 1];
  *(char *)mempcpy(text, label ? label : "", label ? strnlen(label, PI_LONGEST_LABEL) : 0) = '\0';
  if (pi_can_write_results())
    pi_write_kept_snapshot(text);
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
void papiinstr_snapshot_(const char *label, size_t length);
PI_EXPORT void papiinstr_pause_(void) __attribute__((alias("papiinstr_pause")));
PI_EXPORT void papiinstr_resume_(void) __attribute__((alias("papiinstr_resume")));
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

PI_EXPORT void papiinstr_snapshot_(const char *label, size_t length) {
  with_c_string(papiinstr_snapshot, label, length);
}
