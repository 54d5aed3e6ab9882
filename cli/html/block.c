#include "cli/html/block.h"

#include "cli/base/message.h"
#include "cli/result/cost.h"

#include <math.h>
#include <string.h>

/* With no '<' in it, no text can end the element or open a comment. In JSON it can only be inside
 * a string, where the escape means the same. */
static void append_inert(GString *page, const char *json) {
  for (const char *bracket; (bracket = strchr(json, '<')); json = bracket + 1) {
    g_string_append_len(page, json, bracket - json);
    g_string_append(page, "\\u003c");
  }
  g_string_append(page, json);
}

void append_block(GString *page, json_object *data, const char *name_format, ...) {
  const char *json = json_object_to_json_string_ext(data, JSON_C_TO_STRING_NOSLASHESCAPE);
  if (!json)
    die("the result is too large for one page");
  g_string_append(page, "<script type=\"application/json\" id=\"data-");
  va_list arguments;
  va_start(arguments, name_format);
  g_string_append_vprintf(page, name_format, arguments);
  va_end(arguments);
  g_string_append(page, "\">");
  append_inert(page, json);
  g_string_append(page, "</script>\n");
  json_object_put(data);
}

json_object *put(json_object *object, const char *key, json_object *value) {
  json_object_object_add(object, key, value);
  return value;
}

json_object *put_array(json_object *object, const char *key) {
  return put(object, key, json_object_new_array());
}

json_object *push(json_object *array, json_object *value) {
  json_object_array_add(array, value);
  return value;
}

void put_text(json_object *object, const char *key, const char *text) {
  put(object, key, json_object_new_string(text));
}

void push_text(json_object *array, const char *text) {
  push(array, json_object_new_string(text));
}

json_object *new_figure(int64_t value) {
  return value == MISSING ? NULL : json_object_new_int64(value);
}

json_object *new_real(double value) {
  char text[G_ASCII_DTOSTR_BUF_SIZE];
  if (!isfinite(value))
    return NULL;
  return json_object_new_double_s(value, g_ascii_formatd(text, sizeof text, "%.6g", value));
}
