#include "cli/base/terminal.h"

#include "cli/base/options.h"
#include "cli/base/text.h"

#include <glib.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define OPTION_COLOR 0x1000
#define NARROWEST 20

static size_t width;
static bool colored;
static void (*redirected)(enum style style, const char *text);

static size_t as_limit(size_t columns) {
  return columns == 0 ? SIZE_MAX : MAX(columns, NARROWEST);
}

static size_t natural_width(void) {
  struct winsize size;
  if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) != 0)
    return SIZE_MAX;
  return as_limit(size.ws_col ? size.ws_col : 80);
}

static bool wants_color(void) {
  const char *refusal = getenv("NO_COLOR");
  return isatty(STDOUT_FILENO) && !(refusal && *refusal) && g_strcmp0(getenv("TERM"), "dumb") != 0;
}

static bool option_color(const struct argp_state *state, const char *when) {
  if (strcmp(when, "auto") == 0)
    return wants_color();
  if (strcmp(when, "always") != 0 && strcmp(when, "never") != 0)
    argp_error(state, "--color takes auto, always or never");
  return strcmp(when, "always") == 0;
}

static error_t parse_option(int key, char *argument, struct argp_state *state) {
  switch (key) {
  case ARGP_KEY_INIT:
    width = natural_width();
    colored = wants_color();
    return 0;
  case 'w':
    width = as_limit(option_count(state, argument));
    return 0;
  case OPTION_COLOR:
    colored = option_color(state, argument);
    return 0;
  default:
    return ARGP_ERR_UNKNOWN;
  }
}

static const struct argp_option options[] = {
    {"width", 'w', "N", 0, "Fit N columns; 0 is no limit. Default: the terminal's", 0},
    {"color", OPTION_COLOR, "WHEN", 0, "auto (on a terminal, unless NO_COLOR), always or never", 0},
    {0}};
const struct argp terminal_parser = {.options = options, .parser = parse_option};

size_t terminal_width(void) {
  return width;
}

void terminal_redirect(void (*put)(enum style style, const char *text), size_t columns) {
  redirected = put;
  width = as_limit(columns);
}

void terminal_put(enum style style, const char *text) {
  static const int codes[] = {
      [STYLE_BOLD] = 1, [STYLE_FAINT] = 2, [STYLE_BAD] = 31, [STYLE_GOOD] = 32};
  if (redirected)
    redirected(style, text);
  else if (colored && style != STYLE_PLAIN)
    printf("\033[%dm%s\033[0m", codes[style], text);
  else
    fputs(text, stdout);
}

void terminal_line(enum style style, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *text = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  g_autofree char *printable = text_printable(text);
  g_auto(GStrv) words = g_strsplit(printable, " ", -1);
  g_autoptr(GString) line = g_string_new(NULL);
  size_t used = 0;
  for (char **next = words; *next; next++) {
    g_autofree char *word = text_shorten(*next, width - 2);
    size_t needed = (next != words) + text_width(word);
    if (used + needed > width) {
      g_string_append(line, "\n ");
      used = 1;
    }
    g_string_append_printf(line, "%s%s", next == words ? "" : " ", word);
    used += needed;
  }
  terminal_put(style, line->str);
  terminal_put(STYLE_PLAIN, "\n");
}
