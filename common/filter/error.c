#include "common/filter/error.h"

#include <stdarg.h>
#include <stdio.h>

bool pi_filter_fail(struct pi_filter_error *error, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(error->cause, sizeof error->cause, format, arguments);
  va_end(arguments);
  return false;
}
