#include "cli/measure/passes.h"

#include "cli/base/message.h"
#include "common/events/names.h"

static void say_line(const char *line) {
  say("%s", line);
}

void names_add_list(GPtrArray *names, const char *list) {
  char typed[PI_EVENT_NAME_SIZE], canonical[PI_EVENT_NAME_SIZE];
  while (pi_next_event_name(&list, typed)) {
    const char *name = pi_canonical_event_name(typed, canonical) ? canonical : typed;
    if (!g_str_equal(name, "NONE") &&
        !g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL))
      g_ptr_array_add(names, g_strdup(name));
  }
}

void plan_pass(struct pi_event_plan *plan, GPtrArray *names) {
  for (unsigned i = 0; i < names->len;) {
    struct pi_outcome outcome = pi_plan_add(plan, names->pdata[i]);
    if (outcome.verdict == PI_EVENT_SURPLUS && plan->event_count) {
      i++;
    } else {
      pi_report_outcome(plan, names->pdata[i], &outcome, say_line);
      g_ptr_array_remove_index(names, i);
    }
  }
}

char *plan_names(const struct pi_event_plan *plan) {
  GString *list = g_string_new(NULL);
  for (unsigned i = 0; i < plan->event_count; i++)
    g_string_append_printf(list, "%s%s", i ? "," : "", plan->events[i].name);
  return g_string_free(list, FALSE);
}
