#include "common/filter/rules.h"

void pi_rules_append(struct pi_rules *rules, const struct pi_rule *rule) {
  struct pi_rule *copy = pi_arena_copy(rules->arena, rule, sizeof *rule);
  copy->order = ++rules->count;
  bool is_native = pi_rule_is_native(rule);
  if (copy->order == 1 || !is_native)
    rules->starts_empty = is_native && !rule->excludes;
  if (rule->kind == PI_RULE_SIGNATURE || rule->kind == PI_RULE_SCOREP_REGION ||
      rule->kind == PI_RULE_TAU_ROUTINE)
    rules->uses_signatures = true;
  rules->uses_files |= pi_rule_is_for_files(rule);
  pi_rule_index_add(!is_native && pi_rule_is_for_files(rule) ? &rules->foreign_files : &rules->main,
                    rules->arena, copy);
}

struct search {
  const struct pi_rule_index *index;
  const struct pi_filter_subject *subject;
  const struct pi_rule *last_match;
};

static bool comes_after(const struct pi_rule *rule, const struct pi_rule *other) {
  return !other || rule->order > other->order;
}

static void try_rules(const struct pi_rule *rule, void *context) {
  struct search *search = context;
  for (; rule && comes_after(rule, search->last_match); rule = rule->same_key)
    if (pi_rule_matches(rule, search->subject))
      search->last_match = rule;
}

static void try_subject(const struct pi_filter_subject *subject, void *context) {
  struct search *search = context;
  const char *texts[] = {subject->name, subject->symbol, subject->signature, subject->file,
                         subject->declaration};
  search->subject = subject;
  try_rules(search->index->keyless, search);
  for (size_t i = 0; i < sizeof texts / sizeof *texts; i++)
    if (texts[i])
      pi_rule_index_visit(search->index, texts[i], try_rules, search);
}

static const struct pi_rule *last_match(const struct pi_rule_index *index,
                                        const struct pi_filter_subject *subject) {
  struct search search = {.index = index};
  if (index->count)
    pi_subject_visit(subject, try_subject, &search);
  return search.last_match;
}

/* Only a later rule of ours brings back a function in a file that Score-P or TAU excludes. */
const struct pi_rule *pi_rules_decide(const struct pi_rules *rules,
                                      const struct pi_filter_subject *subject) {
  const struct pi_rule *rule = last_match(&rules->main, subject);
  const struct pi_rule *file_rule = last_match(&rules->foreign_files, subject);
  if (!file_rule || !file_rule->excludes)
    return rule;
  return rule && pi_rule_is_native(rule) && comes_after(rule, file_rule) ? rule : file_rule;
}
