#include "runtime/simulation/cxx_library.h"

#include "runtime/simulation/allocator.h"

struct pi_tree_node {
  int is_black;
  const struct pi_tree_node *parent, *children[2];
};

struct pi_string {
  const char *text;
  uint64_t length;
  uint64_t capacity; /* a short text starts here instead */
};

static const struct pi_tree_node *visit(struct pi_toucher to, const struct pi_tree_node *node) {
  pi_sweep(to, PI_LOADS, (const char *)node, sizeof *node);
  return node;
}

/* The tree's head is red, and its root's parent. Going back from there leads to the last node. */
void pi_step_in_tree(struct pi_toucher to, const struct pi_tree_node *node, bool backwards) {
  bool onward = !backwards;
  visit(to, node);
  if (backwards && !node->is_black && visit(to, node->parent)->parent == node)
    return;
  if (node->children[onward]) {
    for (node = node->children[onward]; visit(to, node)->children[!onward];)
      node = node->children[!onward];
  } else {
    while (visit(to, node->parent)->children[onward] == node)
      node = node->parent;
  }
}

/* Null for a short string. */
static const char *block_of(struct pi_toucher to, const struct pi_string *string) {
  pi_sweep(to, PI_LOADS, (const char *)string, sizeof *string);
  return string->text == (const char *)&string->capacity ? NULL : string->text;
}

void pi_string_may_grow(struct pi_toucher to, const struct pi_string *string) {
  pi_allocator_may_move(to, block_of(to, string));
  to.model->string_length = string->length;
}

void pi_string_grown(struct pi_toucher to, const struct pi_string *string, const char *source,
                     uint64_t size) {
  const char *block = block_of(to, string);
  uint64_t length = string->length, old_length = to.model->string_length;
  if (block && (uintptr_t)block != to.model->allocator->moving.start)
    pi_allocator_resized(to, block, string->capacity + 1, old_length < length ? old_length : length,
                         false);
  if (!source || size > length)
    size = length > old_length ? length - old_length : 0;
  if (source)
    pi_sweep_both(to, source, PI_STORES, string->text + length - size, size);
  else
    pi_sweep(to, PI_STORES, string->text + length - size, size);
}

void pi_string_assigned(struct pi_toucher to, const struct pi_string *string,
                        const struct pi_string *source) {
  block_of(to, source);
  to.model->string_length = 0;
  pi_string_grown(to, string, source->text, source->length);
}

void pi_string_ends(struct pi_toucher to, const struct pi_string *string) {
  pi_allocator_free(to, block_of(to, string));
}
