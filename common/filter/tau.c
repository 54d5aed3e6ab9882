#include "common/filter/tau.h"

#include "common/filter/text.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

/* Exclusions come last because in TAU they win wherever they stand. */
static const struct list {
  const char *name;
  enum pi_rule_kind kind;
  bool excludes, is_ignored;
} lists[] = {
    {"INCLUDE_LIST", .kind = PI_RULE_TAU_ROUTINE},
    {"FILE_INCLUDE_LIST", .kind = PI_RULE_TAU_FILE},
    {"EXCLUDE_LIST", PI_RULE_TAU_ROUTINE, .excludes = true},
    {"FILE_EXCLUDE_LIST", PI_RULE_TAU_FILE, .excludes = true},
    {"INSTRUMENT_SECTION", .is_ignored = true},
    {"LOOPS_LIST", .is_ignored = true},
};

enum {
  LIST_COUNT = sizeof lists / sizeof *lists
};

struct entry {
  struct entry *earlier;
  const char *text;
  unsigned line;
};

/* The list that the line's first word names after `prefix`. */
static const struct list *list_after(const char *prefix, const char *line) {
  size_t skipped = strlen(prefix), length = strcspn(line, " \n");
  if (length > skipped && pi_filter_is_word(line, skipped, prefix))
    for (const struct list *list = lists; list < lists + LIST_COUNT; list++)
      if (pi_filter_is_word(line + skipped, length - skipped, list->name))
        return list;
  return NULL;
}

bool pi_is_tau_filter(const char *text) {
  for (; *(text += strspn(text, " \n")); text += strcspn(text, "\n"))
    if (list_after("BEGIN_", text) || list_after("END_", text))
      return true;
  return false;
}

/* In TAU only `star` and ? are special. Each character of `dropped` is left out. */
static char *as_glob(struct pi_arena *arena, const char *text, char star, const char *dropped) {
  char *glob = pi_arena_alloc(arena, 2 * strlen(text) + 1), *end = glob;
  for (; *text; text++) {
    if (*text != star && strchr("*[\\", *text))
      *end++ = '\\';
    if (!strchr(dropped, *text))
      *end++ = (char)(*text == star ? '*' : *text);
  }
  return glob;
}

static void cut_at(char *text, const char *mark) {
  char *found = strstr(text, mark);
  if (found)
    *found = '\0';
}

/* The length of the word `operator` with its sign or type, if `at` starts with it. */
static size_t operator_length(const char *at, const char *start) {
  size_t word = strlen("operator");
  if (strncmp(at, "operator", word) != 0 || (at > start && !strchr(" :*&#", at[-1])))
    return 0;
  return word + (strncmp(at + word, "()", 2) == 0 ? 2 : strcspn(at + word, "("));
}

/* Copies the qualified name in `routine` to `name`, without template arguments, and returns where
 * it started. */
static const char *take_name(const char *routine, char *name) {
  const char *start = routine;
  size_t length = 0;
  int depth = 0;
  for (const char *at = routine; *at && (depth > 0 || *at != '('); at++) {
    size_t whole = depth ? 0 : operator_length(at, routine);
    if (whole) {
      memcpy(name + length, at, whole);
      length += whole;
      break;
    }
    depth += *at == '<';
    if (depth) {
      depth -= *at == '>';
    } else if (!strchr(" *&", *at)) {
      name[length++] = *at;
    } else if (at[1] != '(') {
      start = at + 1;
      length = 0;
    }
  }
  name[length] = '\0';
  return start;
}

/* TAU's instrumentors write one function as `void f(int *) C [{a.c} {1,1}-{9,1}]`, as `f(int*)` or
 * as `f`, and a Fortran procedure in upper case. */
static bool add_routine(struct pi_rules *rules, struct pi_rule rule, char *routine,
                        struct pi_filter_error *error) {
  struct pi_arena *arena = rules->arena;
  cut_at(routine, " [{");
  static const char unnamed[] = "(anonymous namespace)::";
  char *scope = strstr(routine, unnamed);
  if (scope && scope == strchr(routine, '('))
    memmove(scope, scope + strlen(unnamed), strlen(scope) - strlen(unnamed) + 1);
  routine = pi_filter_trim(routine);
  size_t length = strlen(routine);
  if (length > 2 && strcmp(routine + length - 2, " C") == 0)
    routine[length - 2] = '\0';
  char *name = pi_arena_alloc(arena, length + 1);
  const char *start = take_name(routine, name);
  if (!name[strspn(name, "#")] && strcmp(name, routine) != 0)
    return pi_filter_fail(error, "'%.80s' names no routine; TAU's lists are not matched by type",
                          rule.text);
  rule.pattern = as_glob(arena, name, '#', "");
  if (strpbrk(start, "(<") && strcmp(start, name) != 0) {
    char *overload = pi_arena_alloc(arena, length + 2), *nothing;
    stpcpy(stpcpy(overload, "#"), start);
    if ((nothing = strstr(overload, "(void)")))
      memset(nothing + 1, ' ', strlen("void"));
    rule.overload = as_glob(arena, overload, '#', " ");
  }
  pi_rules_append(rules, &rule);
  for (char *at = name; *at; at++)
    *at = (char)tolower_l((unsigned char)*at, pi_filter_locale());
  rule.kind = PI_RULE_TAU_FORTRAN;
  rule.pattern = as_glob(arena, name, '#', "");
  pi_rules_append(rules, &rule);
  return true;
}

static bool add_entry(struct pi_rules *rules, struct pi_rule rule, struct pi_filter_error *error) {
  bool is_quoted = *rule.text == '"';
  char *text = pi_arena_string(rules->arena, rule.text + is_quoted);
  if (is_quoted)
    cut_at(text, "\"");
  error->line = rule.line;
  if (rule.kind == PI_RULE_TAU_ROUTINE)
    return add_routine(rules, rule, text, error);
  rule.pattern = pi_filter_path_pattern(rules->arena, as_glob(rules->arena, text, '*', ""));
  pi_rules_append(rules, &rule);
  return true;
}

static bool add_list(struct pi_rules *rules, const struct list *list, const struct entry *entry,
                     const char *origin, struct pi_filter_error *error) {
  struct pi_rule rule = {list->kind,
                         .excludes = true,
                         .pattern = "*",
                         .text = "all that is not in the include list",
                         .origin = origin,
                         .line = entry->line,
                         .profile = rules->profile};
  if (!list->excludes)
    pi_rules_append(rules, &rule);
  rule.excludes = list->excludes;
  for (; entry; entry = entry->earlier) {
    rule.text = entry->text;
    rule.line = entry->line;
    if (!add_entry(rules, rule, error))
      return false;
  }
  return true;
}

static void remark_on(struct pi_rules *rules, const char *origin, unsigned line, const char *text) {
  char remark[1024];
  snprintf(remark, sizeof remark,
           "%.800s:%u: '%.80s' has no effect; of a TAU file only the include and exclude lists do",
           origin, line, text);
  rules->remark = pi_arena_string(rules->arena, remark);
}

bool pi_parse_tau_filter(struct pi_rules *rules, char *text, const char *origin,
                         struct pi_filter_error *error) {
  struct entry *entries[LIST_COUNT] = {0};
  const struct list *open = NULL;
  error->line = 0;
  for (char *line; (line = strsep(&text, "\n"));) {
    error->line++;
    line = pi_filter_trim(line);
    const struct list *begun = list_after("BEGIN_", line), *ended = list_after("END_", line);
    if (open && (begun || (ended && ended != open)))
      return pi_filter_fail(error, "expected END_%s before %.80s", open->name, line);
    if (!open && ended)
      return pi_filter_fail(error, "END_%s without BEGIN_%s", ended->name, ended->name);
    if (begun || ended) {
      open = begun;
    } else if (!*line || *line == '#') {
      continue;
    } else if (open && !open->is_ignored) {
      struct entry entry = {entries[open - lists], line, error->line};
      entries[open - lists] = pi_arena_copy(rules->arena, &entry, sizeof entry);
    } else if (!rules->remark) {
      remark_on(rules, origin, error->line, line);
    }
  }
  rules->starts_empty = false;
  for (size_t i = 0; i < LIST_COUNT; i++)
    if (entries[i] && !add_list(rules, &lists[i], entries[i], origin, error))
      return false;
  return true;
}
