#include "common/filter/match.h"
#include "common/filter/text.h"

struct search {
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

static const struct pi_rule *last_match(const struct pi_rule_index *index,
                                        const struct pi_filter_subject *subject) {
  struct search search = {subject, NULL};
  const char *texts[] = {subject->name, subject->symbol, subject->signature, subject->file,
                         subject->declaration};
  try_rules(index->keyless, &search);
  for (size_t i = 0; i < sizeof texts / sizeof *texts; i++)
    if (texts[i])
      pi_rule_index_visit(index, texts[i], try_rules, &search);
  return search.last_match;
}

/* No region rule of Score-P's brings back a file that it excludes, but a later rule of ours does.
 */
static const struct pi_rule *deciding_rule(const struct pi_filter *filter,
                                           const struct pi_filter_subject *subject) {
  const struct pi_rule *rule = last_match(&filter->rules, subject);
  if (!filter->has_scorep_file)
    return rule;
  const struct pi_rule *file_rule = last_match(&filter->scorep_file_rules, subject);
  if (!file_rule || !file_rule->excludes)
    return rule;
  bool overrules = rule && rule->kind != PI_RULE_SCOREP_REGION &&
                   rule->kind != PI_RULE_SCOREP_MANGLED && comes_after(rule, file_rule);
  return overrules ? rule : file_rule;
}

static struct pi_filter_verdict default_verdict(const struct pi_filter *filter,
                                                const struct pi_filter_subject *subject) {
  struct pi_filter_verdict verdict = {.profile = filter->profile};
  if (subject->declared_only) {
    verdict.reason = "it is only declared here and no rule names it";
  } else if (subject->in_system_header) {
    verdict.reason = "it is in a system header and no rule names it";
  } else if (filter->include_count && !filter->has_scorep_file) {
    verdict.reason = "no rule matches it";
  } else {
    verdict.selected = true;
    verdict.reason = filter->rule_count ? "no rule excludes it" : "there are no rules";
  }
  return verdict;
}

struct pi_filter_verdict pi_filter_decide(const struct pi_filter *filter,
                                          const struct pi_filter_subject *subject) {
  locale_t previous = uselocale(pi_filter_locale());
  const struct pi_rule *rule = deciding_rule(filter, subject);
  uselocale(previous);
  if (!rule)
    return default_verdict(filter, subject);
  return (struct pi_filter_verdict){.selected = !rule->excludes,
                                    .profile = rule->profile,
                                    .rule = rule->text,
                                    .origin = rule->origin,
                                    .line = rule->line};
}
