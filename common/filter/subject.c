#include "common/filter/subject.h"

#include <string.h>

/* Where the ` [omp 0]` of a part starts. The brackets of `operator new []` are empty. */
static const char *part_suffix(const char *name) {
  const char *suffix = strstr(name, " [");
  while (suffix && suffix[2] == ']')
    suffix = strstr(suffix + 1, " [");
  return suffix;
}

static size_t length_before(const char *text, const char *mark) {
  const char *found = strstr(text, mark);
  return found ? (size_t)(found - text) : strlen(text);
}

/* The symbol of a coroutine's body names the type of its frame, `<coroutine's symbol>.Frame`. */
static const char *function_in_symbol(const char *symbol, size_t *length) {
  const char *frame = strstr(symbol, ".Frame"), *start = symbol;
  for (const char *at = symbol; frame && (at = strstr(at + 1, "_Z")) && at < frame;)
    if (strchr("0123456789", at[-1]))
      start = at;
  *length = length_before(start, frame ? ".Frame" : strstr(symbol, " [") ? " [" : "._omp_fn.");
  return start;
}

void pi_subject_visit(const struct pi_filter_subject *subject, pi_subject_visitor *visit,
                      void *context) {
  visit(subject, context);
  const char *suffix = part_suffix(subject->name);
  if (!suffix)
    return;
  size_t length;
  const char *symbol = function_in_symbol(subject->symbol, &length);
  struct pi_filter_subject whole = *subject;
  whole.name = strndupa(subject->name, (size_t)(suffix - subject->name));
  whole.symbol = strndupa(symbol, length);
  whole.signature = strndupa(subject->signature, length_before(subject->signature, " [clone "));
  visit(&whole, context);
}

/* In `operator std::string`, std is not a scope. */
const char *pi_inner_name(const char *name) {
  const char *separator = strstr(name, "::");
  return separator && strncmp(name, "operator ", strlen("operator ")) != 0 ? separator + 2 : NULL;
}
