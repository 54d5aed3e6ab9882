/* Filters, ours, Score-P's and TAU's. The same code decides in the compiler, in the running program
 * and in the command. */
#ifndef PAPIINSTR_COMMON_FILTER_FILTER_H
#define PAPIINSTR_COMMON_FILTER_FILTER_H

#include "common/arena.h"
#include "common/filter/error.h"
#include "common/filter/settings.h"
#include "common/filter/subject.h"

#ifdef __cplusplus
extern "C" {
#endif

struct pi_filter;

struct pi_filter_verdict {
  bool selected;
  bool by_name; /* the rule names functions: it is no file rule and no bare star */
  pi_settings profile;
  const char *rule;   /* as written; null if no rule matched */
  const char *origin; /* the rule's file; null if it was added by pi_filter_add_rule */
  unsigned line;
  const char *reason; /* why, when no rule matched */
};

/* `arena` has an `exhausted` handler. `profile` is the command line's. */
struct pi_filter *pi_filter_new(struct pi_arena *arena, pi_settings profile);
bool pi_filter_add_file(struct pi_filter *filter, const char *path, struct pi_filter_error *error);
/* The same for a file's text, which is cut up and must last as long as the filter. */
bool pi_filter_add_text(struct pi_filter *filter, char *text, const char *origin,
                        struct pi_filter_error *error);
bool pi_filter_add_rule(struct pi_filter *filter, const char *rule, struct pi_filter_error *error);
/* A sentence about the first line that was accepted but has no effect; null if there is none. */
const char *pi_filter_remark(const struct pi_filter *filter);
/* Whether a subject's `signature` or `declaration` can change a verdict, and whether `file` can. */
bool pi_filter_uses_signatures(const struct pi_filter *filter);
bool pi_filter_uses_files(const struct pi_filter *filter);
struct pi_filter_verdict pi_filter_decide(const struct pi_filter *filter,
                                          const struct pi_filter_subject *subject);

#ifdef __cplusplus
}
#endif
#endif
