#include "cli/base/variables.h"

#include <glib.h>

/* From here on, help2man takes a line for the description of the one before. */
enum {
  HELP_COLUMN = 20
};

/* The runtime takes these two where ours are unset. */
static const char odp_events[] = "ODP_INSTRUM_PAPI_EVENTS";
static const char odp_directory[] = "ODP_INSTRUM_STORE_DIR";

const struct pi_options *variables(void) {
  static struct pi_arena arena;
  static struct pi_options parsed;
  if (!parsed.directory) {
    parsed.events = pi_variable(odp_events, PI_OPTION_TEXT, &arena);
    parsed.directory = pi_variable(odp_directory, PI_OPTION_PATH, &arena);
    pi_options_parse(&parsed, &arena, NULL);
  }
  return &parsed;
}

char **environment_without_variables(void) {
  char **environment = g_get_environ();
  for (const struct pi_option *option = pi_option_table; option->name; option++)
    environment = g_environ_unsetenv(environment, option->name);
  return g_environ_unsetenv(g_environ_unsetenv(environment, odp_events), odp_directory);
}

char *variables_help(void) {
  GString *text = g_string_new("Environment:");
  for (const struct pi_option *option = pi_option_table; option->name; option++) {
    g_string_append_printf(text, "\n  %s=%s\n%*s%s", option->name, option->form, HELP_COLUMN, "",
                           option->help);
    if (option->default_value)
      g_string_append_printf(text, " (default: %s)", option->default_value);
  }
  return g_string_free(text, FALSE);
}
