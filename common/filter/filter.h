/* Filter rules, ours and Score-P's: the same code decides at compile time and at run time. */
#ifndef PAPIINSTR_COMMON_FILTER_FILTER_H
#define PAPIINSTR_COMMON_FILTER_FILTER_H

#include "common/arena.h"

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

struct pi_filter;

struct pi_filter_error {
  unsigned line; /* 0 if the fault is not on one line */
  char cause[256];
};

/* Only `declaration` may be null. */
struct pi_filter_subject {
  const char *name; /* qualified, without parameters or template arguments */
  const char *symbol;
  const char *signature; /* the demangled symbol; empty outside C++ */
  const char *file;      /* absolute */
  bool declared_only;
  bool in_system_header;
  /* A C++ signature as GCC prints it, which is how users and Score-P write it: with the return
   * type, and `const char*` where the demangler has `char const*`. */
  const char *declaration;
};

struct pi_filter_verdict {
  bool selected;
  unsigned profile;   /* enum pi_profile bits */
  const char *rule;   /* as written; null if no rule matched */
  const char *origin; /* the rule's file; null if it was added by pi_filter_add_rule */
  unsigned line;
  const char *reason; /* why, when no rule matched */
};

/* `arena` has an `exhausted` handler. `profile` is the command line's. */
struct pi_filter *pi_filter_new(struct pi_arena *arena, unsigned profile);
bool pi_filter_add_file(struct pi_filter *filter, const char *path, struct pi_filter_error *error);
bool pi_filter_add_rule(struct pi_filter *filter, const char *rule, struct pi_filter_error *error);
/* Whether a subject's `declaration`, which is slow to print, can change a verdict. */
bool pi_filter_uses_declarations(const struct pi_filter *filter);
struct pi_filter_verdict pi_filter_decide(const struct pi_filter *filter,
                                          const struct pi_filter_subject *subject);

enum pi_setting_result {
  PI_SETTING_APPLIED,
  PI_SETTING_UNKNOWN,
  PI_SETTING_INVALID,
};

/* Applies `profile`, `loops` or `count-only` to *profile. `value` is null if none was given. */
enum pi_setting_result pi_profile_apply(unsigned *profile, const char *key, const char *value,
                                        struct pi_filter_error *error);

#ifdef __cplusplus
}
#endif
#endif
