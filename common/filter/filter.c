#include "common/filter/filter.h"

#include "common/filter/native.h"
#include "common/filter/scorep.h"
#include "common/filter/tau.h"
#include "common/filter/text.h"
#include "common/profile.h"

struct pi_filter {
  struct pi_rules rules;
};

struct pi_filter *pi_filter_new(struct pi_arena *arena, pi_settings profile) {
  struct pi_filter *filter = PI_NEW(arena, struct pi_filter, 1);
  filter->rules.arena = arena;
  filter->rules.profile = profile;
  return filter;
}

bool pi_filter_add_text(struct pi_filter *filter, char *text, const char *origin,
                        struct pi_filter_error *error) {
  if (!pi_filter_normalize(text, error))
    return false;
  if (pi_is_scorep_filter(text))
    return pi_parse_scorep_filter(&filter->rules, text, origin, error);
  if (pi_is_tau_filter(text))
    return pi_parse_tau_filter(&filter->rules, text, origin, error);
  return pi_parse_native_filter(&filter->rules, text, origin, error);
}

bool pi_filter_add_file(struct pi_filter *filter, const char *path, struct pi_filter_error *error) {
  struct pi_arena *arena = filter->rules.arena;
  error->line = 0;
  char *text = pi_filter_read(arena, path, error);
  return text && pi_filter_add_text(filter, text, pi_arena_string(arena, path), error);
}

bool pi_filter_add_rule(struct pi_filter *filter, const char *rule, struct pi_filter_error *error) {
  char *text = pi_arena_string(filter->rules.arena, rule);
  bool added =
      pi_filter_normalize(text, error) && pi_parse_native_rule(&filter->rules, text, error);
  error->line = 0;
  return added;
}

const char *pi_filter_remark(const struct pi_filter *filter) {
  return filter->rules.remark;
}

bool pi_filter_uses_signatures(const struct pi_filter *filter) {
  return filter->rules.uses_signatures;
}

bool pi_filter_uses_files(const struct pi_filter *filter) {
  return filter->rules.uses_files;
}

/* Why a function that no rule matches is left out; null if it is not. */
static const char *why_not_by_default(const struct pi_rules *rules,
                                      const struct pi_filter_subject *subject) {
  if (subject->declared_only)
    return "it is only declared here and no rule names it";
  if (subject->in_system_header)
    return "it is in a system header and no rule names it";
  if (rules->starts_empty)
    return "no rule matches it";
  if (!rules->has_scorep_file)
    return NULL;
  if (pi_scorep_never_measures(subject))
    return "Score-P never measures it";
  return subject->is_inline ? "it is inline and the Score-P filter does not name it" : NULL;
}

/* Who names a function wants its figures, however short it is. */
static pi_settings with_measure(pi_settings profile, bool by_name) {
  return profile & PI_MEASURE ? profile : profile | (by_name ? PI_MEASURE_EVERY : PI_MEASURE_AUTO);
}

struct pi_filter_verdict pi_filter_decide(const struct pi_filter *filter,
                                          const struct pi_filter_subject *subject) {
  const struct pi_rules *rules = &filter->rules;
  locale_t previous = uselocale(pi_filter_locale());
  const struct pi_rule *rule = pi_rules_decide(rules, subject);
  uselocale(previous);
  if (rule)
    return (struct pi_filter_verdict){
        .selected = !rule->excludes,
        .by_name = pi_rule_names_functions(rule),
        .profile = with_measure(rule->profile, pi_rule_names_functions(rule)),
        .rule = rule->text,
        .origin = rule->origin,
        .line = rule->line};
  const char *obstacle = why_not_by_default(rules, subject);
  const char *grounds = rules->count ? "no rule excludes it" : "there are no rules";
  return (struct pi_filter_verdict){.selected = !obstacle,
                                    .profile = with_measure(rules->profile, false),
                                    .reason = obstacle ? obstacle : grounds};
}
