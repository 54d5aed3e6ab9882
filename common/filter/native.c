#include "common/filter/native.h"

#include "common/filter/foreign.h"
#include "common/filter/settings.h"
#include "common/filter/text.h"

#include <string.h>

static const char FILE_PREFIX[] = "file:";

static char *without_comment(char *line) {
  char *at = line;
  while (*at && !(*at == '#' && (at == line || at[-1] == ' ')))
    at++;
  *at = '\0';
  return pi_filter_trim(line);
}

/* The first of `characters` in `pattern` that no backslash escapes; the last backslash, if it has
 * nothing to escape; else null. */
static const char *find_unescaped(const char *pattern, const char *characters) {
  for (; *pattern; pattern++) {
    if (*pattern == '\\' && pattern[1])
      pattern++;
    else if (*pattern == '\\' || strchr(characters, *pattern))
      return pattern;
  }
  return NULL;
}

/* `file::open` is a C++ name. */
static bool has_file_prefix(const char *text) {
  size_t length = strlen(FILE_PREFIX);
  return pi_filter_is_word(text, strnlen(text, length), FILE_PREFIX) && text[length] != ':';
}

static const char *file_pattern(struct pi_arena *arena, const char *path) {
  size_t length = strlen(path);
  char *glob = pi_arena_alloc(arena, length + 2);
  stpcpy(stpcpy(glob, path), length && path[length - 1] == '/' ? "*" : "");
  return pi_filter_path_pattern(arena, glob);
}

/* Only a rule that looks like a signature is tried on signatures. Otherwise `odp_buffer*` would
 * select every function that returns an odp_buffer_t. */
static enum pi_rule_kind kind_of_name_rule(const char *pattern) {
  if (strncmp(pattern, "::", 2) == 0)
    return PI_RULE_GLOBAL_NAME;
  return strpbrk(pattern, "(< ") ? PI_RULE_SIGNATURE : PI_RULE_NAME;
}

static bool is_list_of_names(const struct pi_rule *rule) {
  return rule->kind != PI_RULE_FILE && find_unescaped(rule->pattern, " ,;") &&
         !strpbrk(rule->pattern, "(<[") && !strstr(rule->pattern, "operator");
}

/* Refuses what would match nothing without a word. */
static bool check_rule(const struct pi_rule *rule, struct pi_filter_error *error) {
  const char *pattern = rule->pattern, *bracket = find_unescaped(pattern, "[");
  if (rule->kind != PI_RULE_FILE && !pi_refuse_foreign_rule(pattern, error))
    return false;
  if (!*pattern)
    return pi_filter_fail(error, "the rule '%.80s' has no pattern", rule->text);
  if (find_unescaped(pattern, ""))
    return pi_filter_fail(error, "the rule '%.80s' ends in a backslash", rule->text);
  if (bracket && !strchr(bracket, ']'))
    return pi_filter_fail(error, "the rule '%.80s' has a [ without a ]", rule->text);
  if (*pattern == '"' || *pattern == '\'')
    return pi_filter_fail(error, "write the rule %.80s without quotes", rule->text);
  if (*pattern == '!' || (*pattern == '@' && rule->kind != PI_RULE_FILE))
    return pi_filter_fail(error, "the rule '%.80s' has a stray %c", rule->text, *pattern);
  if (rule->kind == PI_RULE_NAME && find_unescaped(pattern, "=") && !strstr(pattern, "operator"))
    return pi_filter_fail(error, "'%.80s' is no name; a line of settings starts with @",
                          rule->text);
  if (is_list_of_names(rule))
    return pi_filter_fail(
        error,
        "'%.80s' is more than one name, as in GCC's exclude list; give each its own rule, or put a "
        "backslash before a space that belongs to the pattern",
        rule->text);
  return true;
}

/* `rule` has its origin, line and profile. */
static bool add_rule(struct pi_rules *rules, struct pi_rule rule, char *text,
                     struct pi_filter_error *error) {
  rule.text = text;
  rule.excludes = *text == '!';
  text = pi_filter_trim(text + rule.excludes);
  if (has_file_prefix(text)) {
    rule.kind = PI_RULE_FILE;
    rule.pattern = file_pattern(rules->arena, pi_filter_trim(text + strlen(FILE_PREFIX)));
  } else {
    rule.kind = kind_of_name_rule(text);
    rule.pattern = rule.kind == PI_RULE_GLOBAL_NAME ? text + 2 : text;
  }
  if (!check_rule(&rule, error))
    return false;
  pi_rules_append(rules, &rule);
  return true;
}

/* Turns `profile = node, edge` into one word. */
static void join_settings(char *text) {
  char *to = text;
  for (char *from = text; *from; from++) {
    bool follows_mark = to > text && strchr("=,", to[-1]);
    if (*from == '=' || *from == ',')
      while (to > text && to[-1] == ' ')
        to--;
    if (*from != ' ' || !follows_mark)
      *to++ = *from;
  }
  *to = '\0';
}

static bool apply_settings(pi_settings *profile, char *text, struct pi_filter_error *error) {
  join_settings(text);
  for (char *value; (value = strsep(&text, " "));) {
    const char *key = strsep(&value, "=");
    if ((*key || value) && pi_profile_apply(profile, key, value, error) != PI_SETTING_APPLIED)
      return false;
  }
  return true;
}

bool pi_parse_native_filter(struct pi_rules *rules, char *text, const char *origin,
                            struct pi_filter_error *error) {
  struct pi_rule next = {.origin = origin, .profile = rules->profile};
  unsigned settings_line = 0;
  bool includes = false;
  for (char *line; (line = strsep(&text, "\n"));) {
    next.line++;
    line = without_comment(line);
    bool valid = true;
    if (*line == '@') {
      settings_line = next.line;
      next.profile = rules->profile;
      valid = apply_settings(&next.profile, line + 1, error) &&
              pi_settings_agree(next.profile, rules->profile, error);
    } else if (*line) {
      includes |= *line != '!';
      valid = add_rule(rules, next, line, error);
    }
    if (!valid) {
      error->line = next.line;
      return false;
    }
  }
  if (!settings_line || includes)
    return true;
  error->line = settings_line;
  return pi_filter_fail(error, "no rule takes these settings; add the rule * for every function");
}

bool pi_parse_native_rule(struct pi_rules *rules, char *text, struct pi_filter_error *error) {
  if (strchr(text, '\n'))
    return pi_filter_fail(error, "a rule cannot hold a line break");
  return add_rule(rules, (struct pi_rule){.profile = rules->profile}, without_comment(text), error);
}
