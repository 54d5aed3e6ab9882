/* Our own filter format: one rule or one `@` line of settings on each line. */
#ifndef PAPIINSTR_COMMON_FILTER_NATIVE_H
#define PAPIINSTR_COMMON_FILTER_NATIVE_H

#include "common/filter/error.h"
#include "common/filter/rules.h"

/* Like the other parsers, these take normalized text that lives in the arena, and cut it up. */
bool pi_parse_native_filter(struct pi_rules *rules, char *text, const char *origin,
                            struct pi_filter_error *error);
bool pi_parse_native_rule(struct pi_rules *rules, char *text, struct pi_filter_error *error);

#endif
