/* The formulas of --metric: arithmetic over named columns. */
#ifndef PAPIINSTR_CLI_VIEW_EXPRESSION_H
#define PAPIINSTR_CLI_VIEW_EXPRESSION_H

#include <argp.h>
#include <glib.h>

/* The option --metric. */
extern const struct argp expression_parser;
/* Its arguments so far, each NAME=FORMULA: an array of char *. */
const GPtrArray *expression_definitions(void);
/* Free with g_free. */
char *expression_name(const char *definition);

/* A name that a formula may use. */
struct operand {
  char *name;
  const void *column;
};

struct expression;

/* `operands` is an array of struct operand. A bad formula is wrong usage. */
struct expression *expression_new(const char *definition, const GArray *operands);
void expression_free(struct expression *expression);
/* NaN if any column that it names is, or if the result is not finite. */
double expression_value(const struct expression *expression,
                        double (*value_of)(const void *column, const void *row), const void *row);

#endif
