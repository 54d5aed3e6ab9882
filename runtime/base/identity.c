#include "runtime/base/identity.h"

#include "runtime/base/foreign_threads.h"
#include "runtime/base/fork_page.h"
#include "runtime/base/open.h"
#include "runtime/base/options.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

struct pi_process pi_process;

void pi_process_identify(void) {
  struct timespec now;
  clock_gettime(CLOCK_REALTIME, &now);
  pi_process.id = getpid();
  pi_process.start_time = pi_time();
  pi_process.start_wall_ns = (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
  if (pi_process.forked)
    return;
  gethostname(pi_process.host, sizeof pi_process.host - 1);
  snprintf(pi_process.program, sizeof pi_process.program, "%s", program_invocation_short_name);
  size_t length =
      pi_read_small_file("/proc/self/cmdline", pi_process.command, sizeof pi_process.command);
  for (size_t i = 0; i + 1 < length; i++)
    if (!pi_process.command[i])
      pi_process.command[i] = ' ';
}

bool pi_process_is_ours(void) {
  return getpid() == pi_process.id && !pi_is_unmeasured_child() && !pi_thread_is_foreign();
}

/* As YYYYMMDD. gmtime_r takes a lock and reads the time zone, so a signal handler cannot use it. */
static unsigned date_after(unsigned days) {
  static const unsigned char month_lengths[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
  for (unsigned year = 1970;; year++) {
    bool leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    for (unsigned month = 0; month < 12; month++) {
      unsigned length = month_lengths[month] + (leap && month == 1);
      if (days < length)
        return year * 10000 + (month + 1) * 100 + days + 1;
      days -= length;
    }
  }
}

void pi_process_label(char *label, size_t size) {
  static const char safe[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._+-";
  uint64_t seconds = pi_process.start_wall_ns / 1000000000;
  unsigned of_day = (unsigned)(seconds % 86400);
  snprintf(label, size, "%s-%08u-%02u%02u%02u-%s%s%.10s-%d",
           *pi_process.program ? pi_process.program : "program",
           date_after((unsigned)(seconds / 86400)), of_day / 3600, of_day / 60 % 60, of_day % 60,
           pi_process.host, pi_options.rank ? "-rank" : "", pi_options.rank ? pi_options.rank : "",
           pi_process.id);
  if (*label == '.' || *label == '-')
    *label = '_';
  while (*(label += strspn(label, safe)))
    *label = '_';
}
