/* A function, as rules see it. */
#ifndef PAPIINSTR_COMMON_FILTER_SUBJECT_H
#define PAPIINSTR_COMMON_FILTER_SUBJECT_H

#include <stdbool.h>

/* Only `declaration` may be null. */
struct pi_filter_subject {
  const char *name; /* qualified, without parameters or template arguments */
  const char *symbol;
  const char *signature; /* the demangled symbol; empty outside C++ */
  const char *file;      /* the real path */
  /* As GCC's messages and Score-P spell it, unless that is `name`. In C++ it has the return type,
   * and `const char*` where the demangler has `char const*`. */
  const char *declaration;
  /* Only the compiler knows these. What is in a program has passed them already. */
  bool declared_only, in_system_header, is_inline, is_lambda;
};

typedef void pi_subject_visitor(const struct pi_filter_subject *subject, void *context);

/* Visits `subject` and, if it is a part of a function such as `f [omp 0]`, that function too. */
void pi_subject_visit(const struct pi_filter_subject *subject, pi_subject_visitor *visit,
                      void *context);

/* `name` without its outermost scope, or null if it has none. */
const char *pi_inner_name(const char *name);

#endif
