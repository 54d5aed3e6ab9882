/* From the paths that a user gives to result directories. */
#ifndef PAPIINSTR_CLI_RESULT_FIND_H
#define PAPIINSTR_CLI_RESULT_FIND_H

#include <glib.h>

/* The result directories that `paths` name, each once: an array of char *, never empty. A path is a
 * result or a directory of results. No paths means the last job under PAPIINSTR_DIR. Those
 * outside the window are left out; see window.h. */
GPtrArray *result_find(char *const *paths, size_t path_count);
/* Every result at `path`, which need not exist. */
GPtrArray *result_list(const char *path);

#endif
