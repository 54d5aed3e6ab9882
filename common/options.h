/* The PAPIINSTR_* variables. Each is one row of a table, which the runtime and the command parse
 * with the same routine and from which the command's help is made. */
#ifndef PAPIINSTR_COMMON_OPTIONS_H
#define PAPIINSTR_COMMON_OPTIONS_H

#include "common/arena.h"

#include <stdbool.h>
#include <stdint.h>

enum {
  PI_LARGEST_SAMPLE = 1000000
};

enum pi_read_method {
  PI_READ_DIRECT,
  PI_READ_SYSCALL,
  PI_READ_PAPI,
};

struct pi_number {
  uint64_t value;
  bool is_set, is_auto;
};

struct pi_variables {
  const char *events, *directory, *filter; /* null if unset and without a default */
  struct pi_number sample, seed;
  uint64_t interval_ns;
  unsigned reader;    /* enum pi_read_method */
  unsigned pcm_scope; /* 1 for the process alone */
  bool trace, raw, quiet;
};

enum pi_option_kind {
  PI_OPTION_TEXT,    /* const char *, without the blanks around it */
  PI_OPTION_PATH,    /* const char *, as it is */
  PI_OPTION_FLAG,    /* bool */
  PI_OPTION_CHOICE,  /* unsigned: the word's place in `form` */
  PI_OPTION_NUMBER,  /* struct pi_number */
  PI_OPTION_GAP,     /* struct pi_number: 1 to PI_LARGEST_SAMPLE, or auto */
  PI_OPTION_SECONDS, /* uint64_t, in nanoseconds */
};

struct pi_option {
  const char *name;
  enum pi_option_kind kind;
  size_t field;     /* its offset in struct pi_variables */
  const char *form; /* of the value, for the help; a choice's words, with | between them */
  const char *default_value;
  const char *help;
};

/* Ends with a null name. */
extern const struct pi_option pi_option_table[];

/* A copy of any variable's value, since a program may overwrite its environment. Null if it is
 * unset or empty, and always in a set-id program. */
const char *pi_variable(const char *name, enum pi_option_kind kind, struct pi_arena *arena);

/* Fills `variables`, which starts as zeros; a text or path that is there already takes the place of
 * the default. `problem` gets one line for each bad value, which is then ignored; it may be null.
 */
void pi_variables_parse(struct pi_variables *variables, struct pi_arena *arena,
                        void (*problem)(const char *line));

#endif
