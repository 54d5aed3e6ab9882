#include "cli/view/selection.h"

#include <fnmatch.h>
#include <string.h>

bool patterns_pick(const GPtrArray *patterns, const struct function *function) {
  for (unsigned i = 0; i < patterns->len; i++) {
    const char *pattern = patterns->pdata[i];
    if (strstr(function->name, pattern) ||
        (strchr(pattern, '(') && strstr(function->label, pattern)) ||
        strcmp(function->label, pattern) == 0 || fnmatch(pattern, function->name, 0) == 0 ||
        fnmatch(pattern, function->symbol, 0) == 0)
      return true;
  }
  return patterns->len == 0;
}
