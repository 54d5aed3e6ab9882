/* Standard output's width and colours. */
#ifndef PAPIINSTR_CLI_BASE_TERMINAL_H
#define PAPIINSTR_CLI_BASE_TERMINAL_H

#include <argp.h>
#include <stddef.h>

enum style {
  STYLE_PLAIN,
  STYLE_BOLD,
  STYLE_FAINT,
  STYLE_BAD,
  STYLE_GOOD,
};

/* --width and --color, as a child for a subcommand's parser. */
extern const struct argp terminal_parser;

/* SIZE_MAX if there is no limit. */
size_t terminal_width(void);
/* `text` is printable. */
void terminal_put(enum style style, const char *text);
/* From now on terminal_put, and so lines and tables, go to `put`; null is standard output. */
void terminal_redirect(void (*put)(enum style style, const char *text), size_t columns);
/* One line, made printable and wrapped to the width. */
__attribute__((format(printf, 2, 3))) void terminal_line(enum style style, const char *format, ...);

#endif
