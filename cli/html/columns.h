/* One field of every row of a table, as a JSON array. Rows are named by an array of pointers, and a
 * field by its offset in a row. A null row has null figures and empty text. */
#ifndef PAPIINSTR_CLI_HTML_COLUMNS_H
#define PAPIINSTR_CLI_HTML_COLUMNS_H

#include "cli/html/block.h"
#include "cli/result/result.h"

json_object *text_column(const GPtrArray *rows, size_t text_offset);
json_object *figure_column(const GPtrArray *rows, size_t int64_offset);
/* Each row's index in the result's functions, or -1. */
json_object *function_column(const GPtrArray *rows, size_t function_offset);
/* A Series for each measure that any row has. */
json_object *measure_columns(const struct result *result, const GPtrArray *rows,
                             size_t cost_offset);

/* Puts in `table` the page's Calls, from the struct calls_row at that offset. */
void put_calls(json_object *table, const struct result *result, const GPtrArray *rows,
               size_t offset);
/* Adds {name, values} to a list, and returns it. */
json_object *push_named(json_object *list, const char *name, json_object *values);

#endif
