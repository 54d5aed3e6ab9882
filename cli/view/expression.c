#include "cli/view/expression.h"

#include "cli/base/message.h"

#include <math.h>
#include <muParserDLL.h>
#include <stdbool.h>
#include <string.h>

#define NAME_CHARACTERS G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_"

enum {
  OPTION_METRIC = 0x300
};

struct variable {
  const void *column;
  double value;
};

struct expression {
  muParserHandle_t parser;
  GHashTable *variables; /* of struct variable, by the name that the parser knows */
};

static GPtrArray *definitions(void) {
  static GPtrArray *all;
  return all ? all : (all = g_ptr_array_new());
}

const GPtrArray *expression_definitions(void) {
  return definitions();
}

char *expression_name(const char *definition) {
  return g_strstrip(g_strndup(definition, strcspn(definition, "=")));
}

static error_t parse_option(int key, char *argument, struct argp_state *state) {
  if (key != OPTION_METRIC)
    return ARGP_ERR_UNKNOWN;
  g_autofree char *name = expression_name(argument);
  if (!strchr(argument, '=') || !*name || strchr(name, ',') || !g_utf8_validate(argument, -1, NULL))
    argp_error(state, "--metric takes NAME=FORMULA, with no comma in NAME");
  g_ptr_array_add(definitions(), argument);
  return 0;
}

const struct argp expression_parser = {
    .options = (const struct argp_option[]){{"metric", OPTION_METRIC, "NAME=FORMULA", 0,
                                             "A figure derived from columns, such as "
                                             "GFLOPS=PAPI_DP_OPS/time; times are in ns; repeatable",
                                             0},
                                            {0}},
    .parser = parse_option};

__attribute__((noreturn)) static void reject(const char *definition, size_t at, const char *cause) {
  die_of_usage("--metric '%s', at character %ld: %s", definition,
               g_utf8_strlen(definition, (gssize)at) + 1, cause);
}

__attribute__((noreturn)) static void reject_name(const char *definition, size_t at,
                                                  const GArray *operands) {
  GString *cause = g_string_new(NULL);
  g_string_printf(cause, "no column is named '%.*s'; there are:",
                  (int)strspn(definition + at, NAME_CHARACTERS ":"), definition + at);
  for (unsigned i = 0; i < operands->len; i++)
    if (!strstr(g_array_index(operands, struct operand, i).name, "_ns"))
      g_string_append_printf(cause, " %s", g_array_index(operands, struct operand, i).name);
  reject(definition, at, cause->str);
}

/* The longest name wins, so perf::PAGE-FAULTS is no subtraction. Null if there is none. */
static const struct operand *operand_at(const char *text, const GArray *operands) {
  const struct operand *found = NULL;
  for (unsigned i = 0; i < operands->len; i++) {
    const struct operand *operand = &g_array_index(operands, struct operand, i);
    size_t length = strlen(operand->name);
    if (g_ascii_strncasecmp(text, operand->name, length) == 0 &&
        !strspn(text + length, NAME_CHARACTERS) && (!found || length > strlen(found->name)))
      found = operand;
  }
  return found;
}

/* Events have characters in their names that the parser takes for operators. They are overwritten
 * in `text`, which keeps every position. Returns the name's length. */
static size_t bind(struct expression *expression, char *text, const struct operand *operand) {
  size_t length = strlen(operand->name);
  for (size_t i = 0; i < length; i++)
    if (!g_ascii_isalnum(text[i]))
      text[i] = '_';
  g_autofree char *name = g_strndup(text, length);
  if (!g_hash_table_contains(expression->variables, name)) {
    struct variable *variable = g_memdup2(&(struct variable){operand->column, 1}, sizeof *variable);
    mupDefineVar(expression->parser, name, &variable->value);
    g_hash_table_insert(expression->variables, g_steal_pointer(&name), variable);
  }
  return length;
}

/* The parser knows neither Fortran's power nor a blank after a function's name. Names keep their
 * positions. */
static void respell(char *formula) {
  for (char *at = formula; *at; at++) {
    size_t blanks = g_ascii_isalnum(*at) ? strspn(at + 1, " \t") : 0;
    if (blanks && at[1 + blanks] == '(') {
      at[1 + blanks] = ' ';
      at[1] = '(';
    } else if (at[0] == '*' && at[1] == '*') {
      at[0] = '^';
      at[1] = ' ';
    }
  }
}

/* `text` is a copy of `definition`, whose formula begins at `start`. */
static void bind_names(struct expression *expression, const char *definition, char *text,
                       size_t start, const GArray *operands) {
  for (size_t at = start; text[at];) {
    size_t word = strspn(text + at, NAME_CHARACTERS);
    bool is_call = text[at + word] == '(';
    const struct operand *operand = operand_at(text + at, operands);
    if (text[at + 1] == '=' && strchr("<>=!", text[at]))
      at += 2;
    else if (text[at] == '=')
      reject(definition, at, "write == to compare");
    else if (!word || is_call || g_ascii_isdigit(text[at]))
      at += g_ascii_isdigit(text[at]) ? strspn(text + at, NAME_CHARACTERS ".") : MAX(word, 1);
    else if (operand)
      at += bind(expression, text + at, operand);
    else
      reject_name(definition, at, operands);
  }
}

/* The parser's position is at the token for some errors, and just past it for others. */
static size_t fault_position(muParserHandle_t parser, const char *formula) {
  size_t length = strlen(formula), at = MIN((size_t)mupGetErrorPos(parser), length);
  g_autofree char *token = g_strchomp(g_strdup(mupGetErrorToken(parser)));
  size_t size = strlen(token);
  if (size && size <= at && !g_str_has_prefix(formula + at, token) &&
      g_str_has_prefix(formula + at - size, token))
    at -= size;
  return at + strspn(formula + at, " ");
}

static void compile(muParserHandle_t parser, const char *definition, const char *text,
                    size_t start) {
  int results = 0;
  mupSetExpr(parser, text + start);
  mupEvalMulti(parser, &results);
  if (mupError(parser)) {
    size_t at = start + fault_position(parser, text + start);
    reject(definition, at,
           definition[at] ? g_strdup_printf("'%s' does not fit here", definition + at)
                          : "the formula is incomplete");
  }
  if (results != 1)
    reject(definition, (size_t)(strrchr(text, ',') - text),
           "a comma only separates a function's arguments; decimals follow a point");
}

struct expression *expression_new(const char *definition, const GArray *operands) {
  struct expression *expression = g_new(struct expression, 1);
  *expression = (struct expression){mupCreate(muBASETYPE_FLOAT),
                                    g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
  g_autofree char *text = g_strdup(definition);
  size_t start = strcspn(text, "=") + 1;
  respell(text + start);
  bind_names(expression, definition, text, start, operands);
  compile(expression->parser, definition, text, start);
  return expression;
}

void expression_free(struct expression *expression) {
  mupRelease(expression->parser);
  g_hash_table_unref(expression->variables);
  g_free(expression);
}

double expression_value(const struct expression *expression,
                        double (*value_of)(const void *column, const void *row), const void *row) {
  GHashTableIter iterator;
  g_hash_table_iter_init(&iterator, expression->variables);
  for (gpointer each; g_hash_table_iter_next(&iterator, NULL, &each);) {
    struct variable *variable = each;
    variable->value = value_of(variable->column, row);
    if (isnan(variable->value))
      return NAN;
  }
  double value = mupEval(expression->parser);
  return isfinite(value) ? value : NAN;
}
