#include "common/filter/rules.h"
#include "common/filter/text.h"

#include <string.h>

struct pi_filter *pi_filter_new(struct pi_arena *arena, unsigned profile) {
  struct pi_filter *filter = PI_NEW(arena, struct pi_filter, 1);
  filter->arena = arena;
  filter->profile = profile;
  return filter;
}

void pi_filter_append(struct pi_filter *filter, const struct pi_rule *rule) {
  struct pi_rule *copy = pi_arena_copy(filter->arena, rule, sizeof *rule);
  copy->order = ++filter->rule_count;
  if (rule->kind == PI_RULE_SIGNATURE || rule->kind == PI_RULE_SCOREP_REGION)
    filter->uses_declarations = true;
  pi_rule_index_add(rule->kind == PI_RULE_SCOREP_FILE ? &filter->scorep_file_rules : &filter->rules,
                    filter->arena, copy);
}

bool pi_filter_uses_declarations(const struct pi_filter *filter) {
  return filter->uses_declarations;
}

bool pi_filter_add_text(struct pi_filter *filter, char *text, const char *origin,
                        struct pi_filter_error *error) {
  if (!pi_filter_normalize(text, error))
    return false;
  return pi_filter_is_scorep(text) ? pi_filter_parse_scorep(filter, text, origin, error)
                                   : pi_filter_parse_lines(filter, text, origin, error);
}

bool pi_filter_add_file(struct pi_filter *filter, const char *path, struct pi_filter_error *error) {
  error->line = 0;
  char *text = pi_filter_read(filter->arena, path, error);
  return text && pi_filter_add_text(filter, text, pi_arena_string(filter->arena, path), error);
}

bool pi_filter_add_rule(struct pi_filter *filter, const char *rule, struct pi_filter_error *error) {
  char *text = pi_arena_string(filter->arena, rule);
  bool added = pi_filter_normalize(text, error) && pi_filter_parse_rule(filter, text, error);
  error->line = 0;
  return added;
}
