/* Chrome's trace event format. It is streamed: json-c encodes each distinct string once, and the
 * events, which are otherwise only numbers, are printed around those. */
#ifndef PAPIINSTR_CLI_EXPORT_CHROME_H
#define PAPIINSTR_CLI_EXPORT_CHROME_H

#include <glib.h>

void export_chrome(const GPtrArray *directories);

#endif
