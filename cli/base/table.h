/* A table fitted to the terminal: names are shortened, then the least needed columns left out. */
#ifndef PAPIINSTR_CLI_BASE_TABLE_H
#define PAPIINSTR_CLI_BASE_TABLE_H

#include "cli/base/terminal.h"

#include <stdbool.h>

enum need {
  NEED_LITTLE,
  NEED_SOME,
  NEED_MUCH,
  NEED_MOST,
  NEED_ALWAYS,
};

struct table_column {
  const char *group; /* a heading above neighbours that share it; may be null */
  const char *heading;
  enum need need;
  bool is_text; /* aligned left, and may be shortened */
};

struct table;

struct table *table_new(void);
/* Add all columns, then the cells row by row. The column's strings must outlive the table. */
void table_add_column(struct table *table, struct table_column about);
/* Takes over `text`, which is any text allocated by GLib. */
void table_add_cell(struct table *table, enum style style, char *text);
/* Prints and frees the table. */
void table_finish(struct table *table);

#endif
