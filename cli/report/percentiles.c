#include "cli/report/percentiles.h"

#include "cli/view/expression.h"

#include <sys/stat.h>

#define MOST_BYTES_UNASKED (128 << 20)

static bool names_percentile(const char *text) {
  return text && g_regex_match_simple("\\bp[0-9]", text, G_REGEX_CASELESS, 0);
}

bool histograms_are_wanted(const GPtrArray *directories, const struct report_options *options) {
  if (directories->len < 2)
    return false;
  bool asked = names_percentile(options->columns) || names_percentile(options->sort);
  for (unsigned i = 0; i < expression_definitions()->len; i++)
    asked |= names_percentile(expression_definitions()->pdata[i]);
  int64_t bytes = 0;
  for (unsigned i = 0; i < directories->len && !asked; i++) {
    g_autofree char *path =
        g_build_filename(directories->pdata[i], pi_schemas[PI_FILE_HISTOGRAMS].name, NULL);
    struct stat status;
    bytes += stat(path, &status) == 0 ? status.st_size : 0;
  }
  return bytes <= MOST_BYTES_UNASKED;
}
