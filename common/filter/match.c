#include "common/filter/match.h"

#include <fnmatch.h>
#include <string.h>

/* Equality comes first so that a pasted signature matches whatever brackets it holds. */
static bool glob(const char *pattern, const char *text) {
  return strcmp(pattern, text) == 0 || fnmatch(pattern, text, 0) == 0;
}

static bool glob_or_alias(const char *pattern, const char *name) {
  return glob(pattern, name) || (strncmp(name, "__", 2) == 0 && glob(pattern, name + 2));
}

/* `name` without its outermost scope, or null. In `operator std::string`, std is not a scope. */
static const char *inner_name(const char *name) {
  const char *separator = strstr(name, "::");
  return separator && strncmp(name, "operator ", strlen("operator ")) != 0 ? separator + 2 : NULL;
}

/* The plain name is always tried, and the partly qualified ones if the pattern has a scope. */
static bool matches_name(const char *pattern, const struct pi_filter_subject *subject) {
  if (glob_or_alias(pattern, subject->name) || glob_or_alias(pattern, subject->symbol))
    return true;
  bool has_scope = strstr(pattern, "::") != NULL;
  for (const char *name = subject->name; (name = inner_name(name));)
    if ((has_scope || !inner_name(name)) && glob_or_alias(pattern, name))
      return true;
  return false;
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

static bool matches_region(const char *pattern, const struct pi_filter_subject *subject) {
  return glob(pattern, subject->name) || glob(pattern, subject->signature) ||
         (subject->declaration && glob(pattern, subject->declaration));
}

static bool is_only_stars(const char *pattern) {
  return !pattern[strspn(pattern, "*")];
}

/* Code that is not the user's is selected only on purpose. A function that is only declared has no
 * defining file here, and Score-P does not measure such functions. */
static bool may_select(const struct pi_rule *rule, const struct pi_filter_subject *subject) {
  if (subject->declared_only && rule->kind != PI_RULE_NAME && rule->kind != PI_RULE_GLOBAL_NAME &&
      rule->kind != PI_RULE_SIGNATURE)
    return false;
  return !(subject->declared_only || subject->in_system_header) || !is_only_stars(rule->pattern);
}

bool pi_rule_matches(const struct pi_rule *rule, const struct pi_filter_subject *subject) {
  const char *pattern = rule->pattern;
  if (rule->kind == PI_RULE_SCOREP_FILE)
    return glob(pattern, subject->file);
  if (!rule->excludes && !may_select(rule, subject))
    return false;
  switch (rule->kind) {
  case PI_RULE_GLOBAL_NAME:
    return glob_or_alias(pattern, subject->name);
  case PI_RULE_SIGNATURE:
    return matches_name(pattern, subject) || matches_signature(pattern, subject->signature) ||
           (subject->declaration && matches_signature(pattern, subject->declaration));
  case PI_RULE_FILE:
    return matches_path_ending(pattern, subject->file);
  case PI_RULE_SCOREP_REGION:
    return matches_region(pattern, subject);
  case PI_RULE_SCOREP_MANGLED:
    return glob(pattern, subject->symbol);
  default:
    return matches_name(pattern, subject);
  }
}
