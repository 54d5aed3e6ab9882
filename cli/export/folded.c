#include "cli/export/folded.h"

#include "cli/base/message.h"
#include "cli/base/text.h"
#include "cli/view/counted.h"
#include "cli/view/measure.h"
#include "cli/result/load.h"

#include <inttypes.h>
#include <stdio.h>

static void append_frame(GString *stack, const struct function *function) {
  g_autofree char *name = text_printable(function->label);
  g_string_append_printf(stack, "%s%s", stack->len ? ";" : "", g_strdelimit(name, ";", ':'));
}

/* Returns 1 if the figure is missing. */
static unsigned print_stack(const GString *stack, int64_t value) {
  if (value > 0)
    printf("%s %" PRId64 "\n", stack->str, value);
  return value == MISSING;
}

/* `in_tree` is set for each function that is on a call path. */
static unsigned print_call_paths(const struct result *result, int measure, bool *in_tree) {
  g_autoptr(GString) stack = g_string_new(NULL);
  g_autofree size_t *lengths = g_new0(size_t, result->callpaths->len + 1);
  unsigned missing = 0;
  for (const struct callpath *row = result->first_root; row; row = callpath_next(row)) {
    append_frame(g_string_truncate(stack, lengths[row->depth]), row->function);
    lengths[row->depth + 1] = stack->len;
    in_tree[row->function->index] = true;
    missing += print_stack(stack, measure_value(&row->cost, measure, SELF));
  }
  return missing;
}

void export_folded(const GPtrArray *directories, const char *measure_option) {
  struct result *result = load_for_viewing(directories, LOAD_CALLPATHS);
  int measure = option_measure(result, measure_option);
  g_autofree bool *in_tree = g_new0(bool, result->functions->len);
  unsigned missing = print_call_paths(result, measure, in_tree);
  g_autoptr(GString) stack = g_string_new(NULL);
  for (unsigned i = 0; i < result->functions->len; i++) {
    const struct function *function = result->functions->pdata[i];
    if (in_tree[i] || has_no_place(function, measure))
      continue;
    append_frame(g_string_truncate(stack, 0), function);
    missing += print_stack(stack, measure_value(&function->cost, measure, SELF));
  }
  say_what_is_left_out(result, measure);
  if (missing > 0)
    say("stacks without a figure for %s are left out: %u", measure_name(result, measure), missing);
  result_free(result);
}
