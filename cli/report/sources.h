/* Reads each source file once for a table, and says once what is wrong with it. */
#ifndef PAPIINSTR_CLI_REPORT_SOURCES_H
#define PAPIINSTR_CLI_REPORT_SOURCES_H

#include "cli/view/places.h"

struct sources {
  const struct result *result;
  const GPtrArray *directories;
  GHashTable *texts; /* of struct source_text, by the file's name */
};

struct sources sources_new(const struct result *result, const GPtrArray *directories);
/* The line's text; null if the right file was not found. */
const char *sources_line(struct sources *sources, struct place place);
void sources_clear(struct sources *sources);

#endif
