/* usage: properties model|scale. Linked with --wrap=pi_rule_matches. */
#include "common/filter/filter.h"
#include "common/filter/rule.h"
#include "common/profile.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
  SEEDS = 3000,
  MOST_RULES = 24,
  LONGEST = 8,
  NAMES_PER_SEED = 30
};
enum {
  LONG_FILTER = 10000,
  MANY_FUNCTIONS = 100000
};

static unsigned long rules_tried;

bool __real_pi_rule_matches(const struct pi_rule *rule, const struct pi_filter_subject *subject);
bool __wrap_pi_rule_matches(const struct pi_rule *rule, const struct pi_filter_subject *subject) {
  rules_tried++;
  return __real_pi_rule_matches(rule, subject);
}

static struct pi_filter_verdict decide(const struct pi_filter *filter, const char *name) {
  return pi_filter_decide(filter, &(struct pi_filter_subject){name, name, "", .file = "/f.c"});
}

static void add_rule(struct pi_filter *filter, const char *rule) {
  struct pi_filter_error error;
  bool added = pi_filter_add_rule(filter, rule, &error);
  assert(added);
}

/* The first `choices` of these; a small alphabet makes keys share prefixes. */
static void random_text(char *text, unsigned *seed, int choices) {
  static const char *const pieces[] = {"a", "b", "c", "a", "b", "*", "?", "[ab]", "\\c"};
  for (int count = 1 + rand_r(seed) % LONGEST; count > 0; count--)
    text = stpcpy(text, pieces[rand_r(seed) % choices]);
}

static bool model_matches(const char *pattern, const char *name) {
  if (*pattern == '*')
    return model_matches(pattern + 1, name) || (*name && model_matches(pattern, name + 1));
  if (!*pattern || !*name)
    return *pattern == *name;
  if (*pattern == '[')
    return *name != 'c' && model_matches(pattern + strlen("[ab]"), name + 1);
  pattern += *pattern == '\\';
  return (*pattern == '?' || *pattern == *name) && model_matches(pattern + 1, name + 1);
}

/* The index must find the rule that trying every rule in turn finds. Returns how often one did. */
static int compare_with_model(unsigned seed) {
  struct pi_arena arena = {0};
  struct pi_filter *filter = pi_filter_new(&arena, PI_PROFILE_FUNCTION);
  char rules[MOST_RULES][4 * LONGEST + 2] = {{0}}, name[LONGEST + 1] = "";
  int count = rand_r(&seed) % MOST_RULES, matches = 0;
  for (int i = 0; i < count; i++) {
    bool excludes = rand_r(&seed) % 2;
    rules[i][0] = '!';
    random_text(rules[i] + excludes, &seed, 9);
    add_rule(filter, rules[i]);
  }
  for (int round = 0; round < NAMES_PER_SEED; round++) {
    random_text(name, &seed, 5);
    const char *last = NULL;
    for (int i = 0; i < count; i++)
      if (model_matches(rules[i] + (rules[i][0] == '!'), name))
        last = rules[i];
    struct pi_filter_verdict verdict = decide(filter, name);
    assert(verdict.selected == (last ? *last != '!' : count == 0 || rules[0][0] == '!'));
    assert(last ? verdict.rule && strcmp(verdict.rule, last) == 0 : !verdict.rule);
    matches += last != NULL;
  }
  pi_arena_release(&arena);
  return matches;
}

/* Literal, prefix and infix rules that name every tenth function. */
static void decide_many(void) {
  struct pi_arena arena = {0};
  struct pi_filter *filter = pi_filter_new(&arena, PI_PROFILE_FUNCTION);
  char text[64];
  for (int i = 0; i < LONG_FILTER; i++) {
    snprintf(text, sizeof text, "%s::step%d_%s", i % 3 == 2 ? "*" : "app", 10 * i,
             i % 3 ? "*" : "run");
    add_rule(filter, text);
  }
  for (int i = 0; i < MANY_FUNCTIONS; i++) {
    snprintf(text, sizeof text, "app::step%d_run", i);
    assert(decide(filter, text).selected == (i % 10 == 0));
  }
  printf("%lu %zu\n", rules_tried, arena.mapped);
}

int main(int argc, char **argv) {
  if (argc > 1 && strcmp(argv[1], "scale") == 0) {
    decide_many();
    return 0;
  }
  int matches = 0;
  for (unsigned seed = 0; seed < SEEDS; seed++)
    matches += compare_with_model(seed);
  printf("%d\n", matches);
  return 0;
}
