/* One field of every row of a table, as a JSON array. Rows are named by an array of pointers, and a
 * field by its offset in a row. A null row has null figures and empty text. */
#ifndef PAPIINSTR_CLI_HTML_COLUMNS_H
#define PAPIINSTR_CLI_HTML_COLUMNS_H

#include "cli/html/block.h"
#include "cli/result/result.h"

json_object *text_column(const GPtrArray *rows, size_t text_offset);
json_object *figure_column(const GPtrArray *rows, size_t int64_offset);
/* A Series for each measure that any row has. */
json_object *measure_columns(const struct result *result, const GPtrArray *rows,
                             size_t cost_offset);

#endif
