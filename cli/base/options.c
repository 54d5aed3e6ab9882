#include "cli/base/options.h"

#include <glib.h>
#include <math.h>
#include <string.h>

unsigned option_count(const struct argp_state *state, const char *argument) {
  guint64 count = 0;
  if (!g_ascii_string_to_unsigned(argument, 10, 0, UINT_MAX, &count, NULL))
    argp_error(state, "'%s' is not a whole number from 0 to %u", argument, UINT_MAX);
  return (unsigned)count;
}

char *option_directory(const struct argp_state *state, char *argument) {
  if (!g_file_test(argument, G_FILE_TEST_IS_DIR))
    argp_error(state, "%s is not a directory", argument);
  return argument;
}

double option_real(const struct argp_state *state, const char *argument, const char *unit) {
  char *end;
  double number = g_ascii_strtod(argument, &end);
  if (end == argument || (*end && strcmp(end, unit) != 0) || !isfinite(number) || number < 0)
    argp_error(state, "'%s' is not a number from 0 up, such as 2.5 or 2.5%s", argument, unit);
  return number;
}
