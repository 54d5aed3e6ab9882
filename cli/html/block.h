/* The page's data: JSON in script elements that the browser does not run. page/profile.js and the
 * views declare each block's shape. */
#ifndef PAPIINSTR_CLI_HTML_BLOCK_H
#define PAPIINSTR_CLI_HTML_BLOCK_H

#include <glib.h>
#include <json_object.h>

/* Appends `data` as the block that the page's readBlock(name) returns, and frees it. */
__attribute__((format(printf, 3, 4))) void append_block(GString *page, json_object *data,
                                                        const char *name_format, ...);

/* These add a member or an element, and return it. */
json_object *put(json_object *object, const char *key, json_object *value);
json_object *put_array(json_object *object, const char *key);
json_object *push(json_object *array, json_object *value);

void put_text(json_object *object, const char *key, const char *text);
void push_text(json_object *array, const char *text);
/* MISSING becomes null. */
json_object *new_figure(int64_t value);
/* Six significant digits; NaN becomes null. */
json_object *new_real(double value);

#endif
