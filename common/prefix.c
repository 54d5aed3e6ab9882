#include "common/prefix.h"

#include <string.h>

bool pi_starts_with(const char *text, const char *prefix) {
  return strncmp(text, prefix, strlen(prefix)) == 0;
}
