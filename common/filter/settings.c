#include "common/filter/settings.h"

#include "common/filter/text.h"

#include <string.h>

struct choice {
  const char *word;
  unsigned bits;
  unsigned numbered; /* the largest number that may follow the word and is added; 0 for none */
};

#define OPERANDS                                                                                   \
  .mask = PI_OPERAND_MASK, .implied = "",                                                          \
  .expected = "return, nonnull, this, none, or argN or outN with N from 1 to 63",                  \
  .choices = {{"none", PI_OPERAND_NONE, 0},                                                        \
              {"return", PI_OPERAND_RETURN, 0},                                                    \
              {"nonnull", PI_OPERAND_NONNULL, 0},                                                  \
              {"this", PI_OPERAND_THIS, 0},                                                        \
              {"arg", PI_OPERAND_ARGUMENT, PI_MOST_ARGUMENTS},                                     \
              {"out", PI_OPERAND_OUTPUT, PI_MOST_ARGUMENTS}}

static const struct setting {
  const char *key;
  unsigned mask;
  pi_settings unit; /* that the mask and the choices count in; 0 for 1 */
  bool is_list;
  const char *implied; /* the value when none is given */
  const char *expected;
  struct choice choices[6];
} settings[] = {
    {.key = "profile",
     .mask = PI_PROFILE_FUNCTION | PI_PROFILE_LOOP | PI_PROFILE_GRAPH,
     .is_list = true,
     .implied = "",
     .expected = "a comma-separated list of function, loop, node, edge and path",
     .choices = {{"function", PI_PROFILE_FUNCTION, 0},
                 {"loop", PI_PROFILE_FUNCTION | PI_PROFILE_LOOP, 0},
                 {"node", PI_PROFILE_NODE, 0},
                 {"edge", PI_PROFILE_EDGE, 0},
                 {"path", PI_PROFILE_PATH, 0}}},
    {.key = "loops",
     .mask = PI_COLLAPSE_LOOPS,
     .implied = "",
     .expected = "iterate or collapse",
     .choices = {{"iterate", 0, 0}, {"collapse", PI_COLLAPSE_LOOPS, 0}}},
    {.key = "loop-depth",
     .mask = PI_LOOP_DEPTH / PI_ONE_LOOP_LEVEL,
     .unit = PI_ONE_LOOP_LEVEL,
     .implied = "",
     .expected = "a number from 1 to 127",
     .choices = {{"", 0, PI_LOOP_DEPTH / PI_ONE_LOOP_LEVEL}}},
    {.key = "items", .unit = PI_ITEMS_UNIT, OPERANDS},
    {.key = "by", .unit = PI_BY_UNIT, OPERANDS},
    {.key = "misfit",
     .mask = 1,
     .unit = PI_SKIP_MISFIT,
     .implied = "",
     .expected = "error or skip",
     .choices = {{"error", 0, 0}, {"skip", 1, 0}}},
    {.key = "measure",
     .mask = PI_MEASURE,
     .implied = "",
     .expected = "every or auto",
     .choices = {{"every", PI_MEASURE_EVERY, 0}, {"auto", PI_MEASURE_AUTO, 0}}},
    {.key = "count-only",
     .mask = PI_COUNT_ONLY,
     .implied = "yes",
     .expected = "no value, yes or no",
     .choices = {{"yes", PI_COUNT_ONLY, 0}, {"no", 0, 0}}},
};

/* 0 unless the word is a number up to `most`. */
static unsigned number_up_to(unsigned most, const char *word, size_t length) {
  unsigned number = 0;
  if (strspn(word, "0123456789") != length)
    return 0;
  for (size_t i = 0; i < length && number <= most; i++)
    number = 10 * number + (unsigned)(word[i] - '0');
  return number <= most ? number : 0;
}

static bool add_choice(unsigned *bits, const struct setting *setting, const char *word,
                       size_t length) {
  for (size_t i = 0; i < sizeof setting->choices / sizeof *setting->choices; i++) {
    const struct choice *choice = &setting->choices[i];
    size_t stem = choice->numbered ? strnlen(choice->word, length) : length;
    unsigned number = number_up_to(choice->numbered, word + stem, length - stem);
    if (choice->word && pi_filter_is_word(word, stem, choice->word) &&
        (number || !choice->numbered)) {
      *bits |= choice->bits | number;
      return true;
    }
  }
  return false;
}

static bool apply(pi_settings *profile, const struct setting *setting, const char *value,
                  struct pi_filter_error *error) {
  unsigned bits = 0, count = 0;
  for (const char *word = value; *(word += strspn(word, ", ")); count++) {
    size_t length = strcspn(word, ", ");
    if (!add_choice(&bits, setting, word, length))
      return pi_filter_fail(error, "%s takes %s, not '%.*s'", setting->key, setting->expected,
                            (int)length, word);
    word += length;
  }
  if (count == 0 || (count > 1 && !setting->is_list))
    return pi_filter_fail(error, "%s takes %s", setting->key, setting->expected);
  pi_settings unit = setting->unit ? setting->unit : 1;
  *profile = (*profile & ~(setting->mask * unit)) | bits * unit;
  return true;
}

enum pi_setting_result pi_profile_apply(pi_settings *profile, const char *key, const char *value,
                                        struct pi_filter_error *error) {
  error->line = 0;
  for (size_t i = 0; i < sizeof settings / sizeof *settings; i++)
    if (pi_filter_is_word(key, strlen(key), settings[i].key))
      return apply(profile, &settings[i], value ? value : settings[i].implied, error)
                 ? PI_SETTING_APPLIED
                 : PI_SETTING_INVALID;
  pi_filter_fail(error,
                 "unknown setting '%.80s'; there are profile, loops, loop-depth, measure, items, "
                 "by, misfit and count-only",
                 key);
  return PI_SETTING_UNKNOWN;
}

bool pi_settings_agree(pi_settings profile, pi_settings inherited, struct pi_filter_error *error) {
  const pi_settings by = PI_OPERAND_MASK * PI_BY_UNIT;
  if (!(profile & ~inherited & PI_COUNT_ONLY) || !(profile & by) || (inherited & by))
    return true;
  return pi_filter_fail(error, "by= needs timed calls, so it does not go with count-only");
}
