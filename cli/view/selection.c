#include "cli/view/selection.h"

#include "cli/base/message.h"
#include "cli/base/symbol.h"

bool selection_try_add(struct selection *selection, const char *rule,
                       struct pi_filter_error *error) {
  if (!selection->rules) {
    selection->arena.exhausted = die_of_no_memory;
    selection->rules = pi_filter_new(&selection->arena, 0);
  }
  return pi_filter_add_rule(selection->rules, rule, error);
}

void selection_add(struct selection *selection, const struct argp_state *state, const char *rule) {
  struct pi_filter_error error;
  if (!selection_try_add(selection, rule, &error))
    argp_error(state, "%s", error.cause);
}

struct pi_filter_verdict selection_decide(const struct selection *selection,
                                          const struct function *function) {
  if (!selection->rules)
    return (struct pi_filter_verdict){.selected = true};
  g_autofree char *signature = symbol_signature(function->symbol);
  struct pi_filter_subject subject = {.name = function->name,
                                      .symbol = function->symbol,
                                      .signature = signature,
                                      .declaration = function->declaration,
                                      .file = function->file};
  return pi_filter_decide(selection->rules, &subject);
}

bool selection_picks(const struct selection *selection, const struct function *function) {
  return selection_decide(selection, function).selected;
}

void selection_clear(struct selection *selection) {
  pi_arena_release(&selection->arena);
}
