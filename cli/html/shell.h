/* The page around its data: the style sheet and the script, which mk/html.mk bundles from page/. */
#ifndef PAPIINSTR_CLI_HTML_SHELL_H
#define PAPIINSTR_CLI_HTML_SHELL_H

#include <glib.h>

/* Everything before the data, and everything after it. */
void append_opening(GString *page);
void append_closing(GString *page);

#endif
