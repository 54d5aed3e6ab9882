/* Formats that are made of figures and call paths have no place for counted-only functions. */
#ifndef PAPIINSTR_CLI_VIEW_COUNTED_H
#define PAPIINSTR_CLI_VIEW_COUNTED_H

#include "cli/result/result.h"

/* Whether the function is left out of a file that shows `measure`. */
bool has_no_place(const struct function *function, int measure);
/* Says how many are, if any. */
void say_what_is_left_out(const struct result *result, int measure);

#endif
