#include "common/events/names.h"

#include "common/events/generic.h"

#include <stdio.h>
#include <string.h>

#define SPACES " \t\r\n\v\f"
#define SEPARATORS ",;" SPACES

bool pi_is_component_name(const char *name) {
  return strstr(name, ":::") != NULL;
}

static size_t bare_name_length(const char *start) {
  size_t length = strcspn(start, SEPARATORS);
  if (!memmem(start, length, ":::", 3))
    return length;
  length = strcspn(start, ",");
  while (strchr(SPACES, start[length - 1]))
    length--;
  return length;
}

bool pi_next_event_name(const char **list, char name[PI_EVENT_NAME_SIZE]) {
  const char *start;
  size_t length;
  do {
    start = *list + strspn(*list, SEPARATORS);
    if (!*start)
      return false;
    if (*start == '"' || *start == '\'') {
      const char *end = strchrnul(start + 1, *start);
      length = (size_t)(end - ++start);
      *list = *end ? end + 1 : end;
    } else {
      length = bare_name_length(start);
      *list = start + length;
    }
  } while (length == 0);
  length = length < PI_EVENT_NAME_SIZE ? length : PI_EVENT_NAME_SIZE - 1;
  memcpy(name, start, length);
  name[length] = '\0';
  return true;
}

static char upper(char letter) {
  return (char)(letter >= 'a' && letter <= 'z' ? letter - 'a' + 'A' : letter);
}

static char lower(char letter) {
  return (char)(letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter);
}

static void set_case(char *text, size_t length, char (*convert)(char)) {
  for (size_t i = 0; i < length; i++)
    text[i] = convert(text[i]);
}

bool pi_is_raw_code(const char *event) {
  size_t length = strcspn(event, ":");
  return length > 1 && lower(*event) == 'r' &&
         strspn(event + 1, "0123456789abcdefABCDEF") == length - 1;
}

/* Unit masks are in upper case and modifiers in lower. PAPI would ignore a mode without =1. */
static char *copy_qualifiers(char *out, const char *in) {
  while (*in) {
    size_t length = 1 + strcspn(in + 1, ":");
    memcpy(out, in, length);
    bool is_mode = length == 2 && strchr("ukh", lower(in[1]));
    set_case(out, length, is_mode || memchr(in, '=', length) ? lower : upper);
    out = stpcpy(out + length, is_mode ? "=1" : "");
    in += length;
  }
  return out;
}

static void respell(const char *typed, char *out) {
  const char *colons = strstr(typed, "::");
  size_t pmu_length = colons ? (size_t)(colons + 2 - typed) : 0;
  size_t length = strcspn(typed + pmu_length, ":");
  char *event = out + pmu_length;
  *(char *)mempcpy(out, typed, pmu_length + length) = '\0';
  set_case(out, pmu_length, lower);
  set_case(event, length, pi_is_raw_code(event) ? lower : upper);
  if (!colons && pi_generic_event(event)) {
    memmove(event + strlen(PI_GENERIC_PREFIX), event, length + 1);
    event = mempcpy(out, PI_GENERIC_PREFIX, strlen(PI_GENERIC_PREFIX));
  }
  copy_qualifiers(event + length, typed + pmu_length + length);
}

bool pi_canonical_event_name(const char *typed, char name[PI_EVENT_NAME_SIZE]) {
  char spelt[3 * PI_EVENT_NAME_SIZE];
  if (strlen(typed) >= PI_EVENT_NAME_SIZE - 1)
    return false;
  if (pi_is_component_name(typed)) {
    stpcpy(spelt, typed);
    set_case(spelt, strcspn(spelt, ":"), lower);
  } else {
    respell(typed, spelt);
  }
  return snprintf(name, PI_EVENT_NAME_SIZE, "%s", spelt) < PI_EVENT_NAME_SIZE - 1;
}

static char folded(char letter) {
  return (char)(letter == '-' ? '_' : upper(letter));
}

static unsigned least(unsigned a, unsigned b) {
  return a < b ? a : b;
}

/* Levenshtein's, up to the qualifiers. */
static unsigned edit_distance(const char *a, const char *b) {
  unsigned row[PI_EVENT_NAME_SIZE];
  unsigned width = least((unsigned)strcspn(b, ":"), PI_EVENT_NAME_SIZE - 1);
  for (unsigned j = 0; j <= width; j++)
    row[j] = j;
  for (; *a && *a != ':'; a++) {
    unsigned diagonal = row[0]++;
    for (unsigned j = 1; j <= width; j++) {
      unsigned replace = diagonal + (folded(*a) != folded(b[j - 1]));
      diagonal = row[j];
      row[j] = least(replace, least(row[j], row[j - 1]) + 1);
    }
  }
  return row[width];
}

static const char *without_prefix(const char *name) {
  const char *colon = strrchr(name, ':');
  const char *colons = strstr(name, "::");
  if (colons)
    return colons + 2;
  if (colon && colon - name == 4 && upper(*name) == 'P')
    return colon + 1; /* perf:CYCLES */
  return strncmp(name, "PAPI_", 5) == 0 ? name + 5 : name;
}

void pi_spelling_consider(struct pi_spelling *spelling, const char *candidate) {
  const char *typed = without_prefix(spelling->typed);
  unsigned distance = edit_distance(typed, without_prefix(candidate));
  if (distance > least(3, (unsigned)strlen(typed) / 3) ||
      (spelling->nearest[0] && distance >= spelling->distance))
    return;
  spelling->distance = distance;
  snprintf(spelling->nearest, sizeof spelling->nearest, "%s", candidate);
}
