/* A profiled program's source text: the file that was compiled, or none. */
#ifndef PAPIINSTR_CLI_VIEW_SOURCE_H
#define PAPIINSTR_CLI_VIEW_SOURCE_H

#include "cli/result/result.h"

#define SOURCE_DIR_HELP "Also look for source files under DIR; repeatable"

struct source_text {
  char **lines; /* split where GCC splits them: at LF, CRLF or CR. Null if there is no right file */
  unsigned line_count;
  char *problem; /* a sentence on why the lines are missing or may be wrong; null if all is well */
};

/* Looks where the result says and under `directories`, an array of char *, by any trailing part of
 * `name`. Only regular files are opened, as a result may name anything. */
struct source_text *source_text_find(const struct result *result, const char *name,
                                     const GPtrArray *directories);
void source_text_free(struct source_text *text);

#endif
