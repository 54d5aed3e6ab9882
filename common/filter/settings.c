#include "common/filter/settings.h"

#include "common/filter/text.h"
#include "common/profile.h"

#include <string.h>

struct choice {
  const char *word;
  unsigned bits;
};

static const struct setting {
  const char *key;
  unsigned mask;
  bool is_list;
  const char *implied; /* the value when none is given */
  const char *expected;
  struct choice choices[5]; /* none for a number from 1 up, which fills the mask */
} settings[] = {
    {.key = "profile",
     .mask = PI_PROFILE_FUNCTION | PI_PROFILE_LOOP | PI_PROFILE_GRAPH,
     .is_list = true,
     .implied = "",
     .expected = "a comma-separated list of function, loop, node, edge and path",
     .choices = {{"function", PI_PROFILE_FUNCTION},
                 {"loop", PI_PROFILE_FUNCTION | PI_PROFILE_LOOP},
                 {"node", PI_PROFILE_NODE},
                 {"edge", PI_PROFILE_EDGE},
                 {"path", PI_PROFILE_PATH}}},
    {.key = "loops",
     .mask = PI_COLLAPSE_LOOPS,
     .implied = "",
     .expected = "iterate or collapse",
     .choices = {{"iterate", 0}, {"collapse", PI_COLLAPSE_LOOPS}}},
    {.key = "loop-depth",
     .mask = PI_LOOP_DEPTH,
     .implied = "",
     .expected = "a number from 1 to 127"},
    {.key = "measure",
     .mask = PI_MEASURE,
     .implied = "",
     .expected = "every or auto",
     .choices = {{"every", PI_MEASURE_EVERY}, {"auto", PI_MEASURE_AUTO}}},
    {.key = "count-only",
     .mask = PI_COUNT_ONLY,
     .implied = "yes",
     .expected = "no value, yes or no",
     .choices = {{"yes", PI_COUNT_ONLY}, {"no", 0}}},
};

static const struct choice *find_choice(const struct setting *setting, const char *word,
                                        size_t length) {
  for (size_t i = 0; i < sizeof setting->choices / sizeof *setting->choices; i++)
    if (setting->choices[i].word && pi_filter_is_word(word, length, setting->choices[i].word))
      return &setting->choices[i];
  return NULL;
}

/* 0 unless the word is a number that fits the mask. */
static unsigned number_in_mask(unsigned mask, const char *word, size_t length) {
  unsigned unit = mask & -mask, number = 0;
  if (strspn(word, "0123456789") != length)
    return 0;
  for (size_t i = 0; i < length && number <= mask / unit; i++)
    number = 10 * number + (unsigned)(word[i] - '0');
  return number <= mask / unit ? number * unit : 0;
}

static bool apply(unsigned *profile, const struct setting *setting, const char *value,
                  struct pi_filter_error *error) {
  unsigned bits = 0, count = 0;
  for (const char *word = value; *(word += strspn(word, ", ")); count++) {
    size_t length = strcspn(word, ", ");
    const struct choice *choice = find_choice(setting, word, length);
    unsigned number = setting->choices[0].word ? 0 : number_in_mask(setting->mask, word, length);
    if (!choice && !number)
      return pi_filter_fail(error, "%s takes %s, not '%.*s'", setting->key, setting->expected,
                            (int)length, word);
    bits |= choice ? choice->bits : number;
    word += length;
  }
  if (count == 0 || (count > 1 && !setting->is_list))
    return pi_filter_fail(error, "%s takes %s", setting->key, setting->expected);
  *profile = (*profile & ~setting->mask) | bits;
  return true;
}

enum pi_setting_result pi_profile_apply(unsigned *profile, const char *key, const char *value,
                                        struct pi_filter_error *error) {
  error->line = 0;
  for (size_t i = 0; i < sizeof settings / sizeof *settings; i++)
    if (pi_filter_is_word(key, strlen(key), settings[i].key))
      return apply(profile, &settings[i], value ? value : settings[i].implied, error)
                 ? PI_SETTING_APPLIED
                 : PI_SETTING_INVALID;
  pi_filter_fail(
      error,
      "unknown setting '%.80s'; there are profile, loops, loop-depth, measure and count-only", key);
  return PI_SETTING_UNKNOWN;
}
