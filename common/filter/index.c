#include "common/filter/index.h"

#include <string.h>

struct piece {
  const char *start;
  size_t length;
};

/* Siblings differ in the first byte of their labels. */
struct pi_index_node {
  struct piece label;
  struct pi_index_node *child, *sibling;
  struct pi_rule *rules;
};

/* Only fnmatch knows where a bracket expression ends, so nothing after a `[` is used. */
static struct piece key_of(const char *pattern) {
  struct piece longest = {pattern, 0};
  for (;; pattern++) {
    size_t length = strcspn(pattern, "*?[\\");
    if (length > longest.length)
      longest = (struct piece){pattern, length};
    pattern += length;
    if (!*pattern || *pattern == '[')
      return longest;
  }
}

static struct piece after(struct piece piece, size_t count) {
  return (struct piece){piece.start + count, piece.length - count};
}

static size_t shared_length(struct piece a, struct piece b) {
  size_t count = 0;
  while (count < a.length && count < b.length && a.start[count] == b.start[count])
    count++;
  return count;
}

static void split(struct pi_arena *arena, struct pi_index_node *node, size_t length) {
  struct pi_index_node *tail = PI_NEW(arena, struct pi_index_node, 1);
  *tail = (struct pi_index_node){after(node->label, length), node->child, NULL, node->rules};
  *node = (struct pi_index_node){{node->label.start, length}, tail, node->sibling, NULL};
}

static struct pi_index_node *insert(struct pi_arena *arena, struct pi_index_node **link,
                                    struct piece key) {
  for (;;) {
    while (*link && *(*link)->label.start != *key.start)
      link = &(*link)->sibling;
    if (!*link) {
      *link = PI_NEW(arena, struct pi_index_node, 1);
      (*link)->label = key;
    }
    struct pi_index_node *node = *link;
    size_t shared = shared_length(node->label, key);
    if (shared < node->label.length)
      split(arena, node, shared);
    key = after(key, shared);
    if (!key.length)
      return node;
    link = &node->child;
  }
}

void pi_rule_index_add(struct pi_rule_index *index, struct pi_arena *arena, struct pi_rule *rule) {
  struct piece key = key_of(rule->pattern);
  struct pi_rule **rules = &index->keyless;
  if (key.length)
    rules = &insert(arena, &index->by_first_byte[(unsigned char)*key.start], key)->rules;
  rule->same_key = *rules;
  *rules = rule;
  index->count++;
}

static void visit_prefixes(const struct pi_index_node *node, const char *text,
                           pi_rule_visitor *visit, void *context) {
  while (node) {
    if (*node->label.start != *text) {
      node = node->sibling;
      continue;
    }
    if (strncmp(text, node->label.start, node->label.length) != 0)
      return;
    if (node->rules)
      visit(node->rules, context);
    text += node->label.length;
    node = node->child;
  }
}

void pi_rule_index_visit(const struct pi_rule_index *index, const char *text,
                         pi_rule_visitor *visit, void *context) {
  for (; *text; text++)
    visit_prefixes(index->by_first_byte[(unsigned char)*text], text, visit, context);
}
