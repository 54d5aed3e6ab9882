#ifndef PAPIINSTR_COMMON_PREFIX_H
#define PAPIINSTR_COMMON_PREFIX_H

#include <stdbool.h>

bool pi_starts_with(const char *text, const char *prefix);

#endif
