#include "cli/base/message.h"

#include "cli/base/text.h"

#include <glib.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define PROGRESS_PERIOD_US 200000

static bool progress_visible, progress_is_off;
static void (*prepare)(void);

void message_prepare_with(void (*hook)(void)) {
  prepare = hook;
}

void progress_disable(void) {
  progress_is_off = true;
}

void progress_show(const char *activity, uint64_t done, uint64_t total) {
  static gint64 due;
  gint64 now = g_get_monotonic_time();
  if (now < due || progress_is_off)
    return;
  bool first = due == 0;
  due = now + PROGRESS_PERIOD_US;
  if (first || total == 0 || !isatty(STDERR_FILENO))
    return;
  fprintf(stderr, "\r%s %.0f%%\033[K", activity, 100.0 * (double)done / (double)total);
  progress_visible = true;
}

void progress_clear(void) {
  if (progress_visible)
    fputs("\r\033[K", stderr);
  progress_visible = false;
}

__attribute__((format(printf, 1, 0))) static void say_list(const char *format, va_list arguments) {
  g_autofree char *message = g_strdup_vprintf(format, arguments);
  g_autofree char *line = text_printable(message);
  progress_clear();
  if (prepare)
    prepare();
  fprintf(stderr, "papiinstr: %s\n", line);
}

void say(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  say_list(format, arguments);
  va_end(arguments);
}

void die(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  say_list(format, arguments);
  va_end(arguments);
  exit(EXIT_FAILURE);
}

void die_of_usage(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  say_list(format, arguments);
  va_end(arguments);
  exit(EXIT_USAGE);
}

void die_of_no_memory(void) {
  die("out of memory");
}
