#include "common/filter/rule.h"

#include "common/prefix.h"

#include <alloca.h>
#include <fnmatch.h>
#include <string.h>

bool pi_rule_is_native(const struct pi_rule *rule) {
  return rule->kind <= PI_RULE_FILE;
}

bool pi_rule_is_for_files(const struct pi_rule *rule) {
  return rule->kind == PI_RULE_FILE || rule->kind == PI_RULE_SCOREP_FILE ||
         rule->kind == PI_RULE_TAU_FILE;
}

static bool is_only_stars(const char *pattern) {
  return !pattern[strspn(pattern, "*")];
}

bool pi_rule_names_functions(const struct pi_rule *rule) {
  return !pi_rule_is_for_files(rule) && !is_only_stars(rule->pattern);
}

/* Equality comes first so that a pasted signature matches whatever brackets it holds. */
static bool glob(const char *pattern, const char *text) {
  return strcmp(pattern, text) == 0 || fnmatch(pattern, text, 0) == 0;
}

static bool glob_or_alias(const char *pattern, const char *name) {
  return glob(pattern, name) || (pi_starts_with(name, "__") && glob(pattern, name + 2));
}

/* The plain name is always tried, and the partly qualified ones if the pattern has a scope. */
static bool matches_name(const char *pattern, const struct pi_filter_subject *subject) {
  if (glob_or_alias(pattern, subject->name) || glob_or_alias(pattern, subject->symbol))
    return true;
  bool has_scope = strstr(pattern, "::") != NULL;
  for (const char *name = subject->name; (name = pi_inner_name(name));)
    if ((has_scope || !pi_inner_name(name)) && glob_or_alias(pattern, name))
      return true;
  return false;
}

static const char *declaration_of(const struct pi_filter_subject *subject) {
  return subject->declaration && *subject->declaration ? subject->declaration : subject->name;
}

/* The return type and the scopes may be left out. */
static bool matches_signature(const char *pattern, const char *signature) {
  const char *parameters = signature + strcspn(signature, "(");
  for (const char *at = signature; *at && at <= parameters; at++)
    if ((at == signature || strchr(" *&:", at[-1])) && glob(pattern, at))
      return true;
  return false;
}

static bool matches_path_ending(const char *pattern, const char *path) {
  for (const char *at = path; *at; at++)
    if ((at == path || at[-1] == '/') && glob(pattern, at))
      return true;
  return false;
}

bool pi_scorep_never_measures(const struct pi_filter_subject *subject) {
  static const char *const prefixes[] = {"POMP", "Pomp", "pomp", "_ZN6Kokkos5Tools",
                                         "_ZN6Kokkos9Profiling"};
  for (size_t i = 0; i < sizeof prefixes / sizeof *prefixes; i++)
    if (pi_starts_with(subject->symbol, prefixes[i]))
      return true;
  return subject->is_lambda;
}

/* Compares without spaces, and with GCC's names for integers put in the usual order. */
static bool matches_overload(const char *pattern, const char *signature) {
  static const char *const respellings[][2] = {{"long long unsigned int", "unsignedlonglong"},
                                               {"long unsigned int", "unsignedlong"},
                                               {"short unsigned int", "unsignedshort"},
                                               {"long int", "long"},
                                               {"short int", "short"},
                                               {" ", ""}};
  const size_t count = sizeof respellings / sizeof *respellings;
  char *plain = alloca(strlen(signature) + 1), *end = plain;
  while (*signature && !pi_starts_with(signature, " [with ")) {
    size_t i = 0;
    while (i < count && !pi_starts_with(signature, respellings[i][0]))
      i++;
    if (i < count) {
      end = stpcpy(end, respellings[i][1]);
      signature += strlen(respellings[i][0]);
    } else {
      *end++ = *signature++;
    }
  }
  *end = '\0';
  return glob(pattern, plain);
}

/* A C function has no overloads, so its name is enough. */
static bool matches_routine(const struct pi_rule *rule, const struct pi_filter_subject *subject) {
  if (!rule->overload)
    return glob(rule->pattern, subject->name) || glob(rule->pattern, subject->symbol) ||
           glob(rule->pattern, subject->signature);
  return glob(rule->pattern, subject->name) &&
         (!*subject->signature || matches_overload(rule->overload, subject->signature) ||
          matches_overload(rule->overload, declaration_of(subject)));
}

static bool is_fortran(const char *file) {
  const char *extension = strrchr(file, '.');
  return extension && (extension[1] == 'f' || extension[1] == 'F');
}

/* Code that is not the user's is selected only on purpose, and only by our own rules: the other
 * tools never measure it. A function that is only declared has no defining file here. */
static bool has_a_say(const struct pi_rule *rule, const struct pi_filter_subject *subject) {
  bool is_users = !subject->declared_only && !subject->in_system_header;
  if (!is_users && !pi_rule_is_native(rule))
    return false;
  if (rule->excludes)
    return true;
  if (rule->kind == PI_RULE_SCOREP_REGION || rule->kind == PI_RULE_SCOREP_MANGLED)
    return !pi_scorep_never_measures(subject) &&
           !(subject->is_inline && strcmp(rule->pattern, "*") == 0);
  return subject->declared_only ? pi_rule_names_functions(rule)
                                : is_users || !is_only_stars(rule->pattern);
}

bool pi_rule_matches(const struct pi_rule *rule, const struct pi_filter_subject *subject) {
  const char *pattern = rule->pattern;
  if (!has_a_say(rule, subject))
    return false;
  switch (rule->kind) {
  case PI_RULE_NAME:
    return matches_name(pattern, subject);
  case PI_RULE_GLOBAL_NAME:
    return glob_or_alias(pattern, subject->name);
  case PI_RULE_SIGNATURE:
    return matches_name(pattern, subject) || matches_signature(pattern, subject->signature) ||
           (*subject->signature && matches_signature(pattern, declaration_of(subject)));
  case PI_RULE_FILE:
    return matches_path_ending(pattern, subject->file);
  case PI_RULE_SCOREP_REGION:
    return fnmatch(pattern, declaration_of(subject), 0) == 0;
  case PI_RULE_SCOREP_MANGLED:
    return fnmatch(pattern, subject->symbol, 0) == 0;
  case PI_RULE_SCOREP_FILE:
    return fnmatch(pattern, subject->file, 0) == 0;
  case PI_RULE_TAU_ROUTINE:
    return matches_routine(rule, subject);
  case PI_RULE_TAU_FORTRAN:
    return is_fortran(subject->file) && matches_name(pattern, subject);
  case PI_RULE_TAU_FILE:
    return strchr(pattern, '/') ? matches_path_ending(pattern, subject->file)
                                : glob(pattern, basename(subject->file));
  }
  return false;
}
