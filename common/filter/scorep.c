#include "common/filter/scorep.h"

#include "common/filter/text.h"

#include <string.h>

static const struct block {
  const char *begin, *end;
  enum pi_rule_kind kind;
} blocks[] = {
    {"SCOREP_FILE_NAMES_BEGIN", "SCOREP_FILE_NAMES_END", PI_RULE_SCOREP_FILE},
    {"SCOREP_REGION_NAMES_BEGIN", "SCOREP_REGION_NAMES_END", PI_RULE_SCOREP_REGION},
};

struct parser {
  struct pi_rules *rules;
  struct pi_filter_error *error;
  const struct block *block; /* the open one */
  const char *verb;          /* INCLUDE or EXCLUDE; null at the start of a block */
  struct pi_rule next;       /* all of the next rule but its pattern */
};

/* The block that `word` begins or ends. */
static const struct block *block_of(const char *word, size_t length) {
  for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++)
    if (pi_filter_is_word(word, length, blocks[i].begin) ||
        pi_filter_is_word(word, length, blocks[i].end))
      return &blocks[i];
  return NULL;
}

bool pi_is_scorep_filter(const char *text) {
  while (*(text += strspn(text, " \n")) == '#')
    text += strcspn(text, "\n");
  return block_of(text, strcspn(text, " \n#")) != NULL;
}

static bool take_block_word(struct parser *parser, const struct block *block, const char *word) {
  bool begins = pi_filter_is_word(word, strlen(word), block->begin);
  if (parser->block && (begins || block != parser->block))
    return pi_filter_fail(parser->error, "expected %s before %s", parser->block->end, word);
  if (!parser->block && !begins)
    return pi_filter_fail(parser->error, "%s without %s", word, block->begin);
  parser->block = begins ? block : NULL;
  parser->verb = NULL;
  return true;
}

static void add_pattern(struct parser *parser, const char *pattern) {
  char *text = pi_arena_alloc(parser->rules->arena, strlen(parser->verb) + strlen(pattern) + 2);
  stpcpy(stpcpy(stpcpy(text, parser->verb), " "), pattern);
  parser->next.text = text;
  parser->next.pattern = pattern;
  pi_rules_append(parser->rules, &parser->next);
}

static bool take_word(struct parser *parser, const char *word) {
  const struct block *block = block_of(word, strlen(word));
  if (block)
    return take_block_word(parser, block, word);
  if (!parser->block)
    return pi_filter_fail(parser->error, "'%.80s' is outside the Score-P blocks", word);
  if (strcmp(word, "INCLUDE") == 0 || strcmp(word, "EXCLUDE") == 0) {
    parser->verb = word;
    parser->next.excludes = *word == 'E';
    parser->next.kind = parser->block->kind;
  } else if (!parser->verb) {
    return pi_filter_fail(parser->error, "expected INCLUDE or EXCLUDE before '%.80s'", word);
  } else if (strcmp(word, "MANGLED") == 0 || strcmp(word, "DEMANGLED") == 0) {
    if (parser->block->kind == PI_RULE_SCOREP_FILE)
      return pi_filter_fail(parser->error, "%s applies to region names, not to files", word);
    parser->next.kind = *word == 'M' ? PI_RULE_SCOREP_MANGLED : PI_RULE_SCOREP_REGION;
  } else {
    add_pattern(parser, word);
  }
  return true;
}

static bool take_line(struct parser *parser, char *line) {
  for (bool more = true; more; line++) {
    const char *word = line;
    for (; *line && *line != ' ' && *line != '#'; line++)
      if (*line == '\\' && !*++line)
        return pi_filter_fail(parser->error, "the line ends in a backslash; a list needs none");
    more = *line == ' ';
    *line = '\0';
    if (*word && !take_word(parser, word))
      return false;
  }
  return true;
}

bool pi_parse_scorep_filter(struct pi_rules *rules, char *text, const char *origin,
                            struct pi_filter_error *error) {
  struct parser parser = {rules, error, .next = {.origin = origin, .profile = rules->profile}};
  rules->has_scorep_file = true;
  rules->starts_empty = false;
  for (char *line; (line = strsep(&text, "\n"));) {
    error->line = ++parser.next.line;
    if (!take_line(&parser, line))
      return false;
  }
  return true;
}
