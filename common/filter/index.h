/* Finds the few rules that may match a name, so that a decision does not cost more when a filter
 * is long. A rule's key is the longest stretch of its pattern that every match must contain; the
 * keys are in a radix tree, which is walked from each position of the name. */
#ifndef PAPIINSTR_COMMON_FILTER_INDEX_H
#define PAPIINSTR_COMMON_FILTER_INDEX_H

#include "common/arena.h"
#include "common/filter/rule.h"

#include <limits.h>

/* All zeros is an empty index. */
struct pi_rule_index {
  struct pi_index_node *by_first_byte[UCHAR_MAX + 1];
  struct pi_rule *keyless; /* such as `*`: the caller always tries these */
  unsigned count;
};

/* Called with the last rule added under a key; `same_key` leads to the earlier ones. */
typedef void pi_rule_visitor(const struct pi_rule *latest, void *context);

void pi_rule_index_add(struct pi_rule_index *index, struct pi_arena *arena, struct pi_rule *rule);
void pi_rule_index_visit(const struct pi_rule_index *index, const char *text,
                         pi_rule_visitor *visit, void *context);

#endif
