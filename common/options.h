/* The PAPIINSTR_* variables. Each is one row of a table, which the runtime and the command parse
 * with the same routine and from which the command's help is made. */
#ifndef PAPIINSTR_COMMON_OPTIONS_H
#define PAPIINSTR_COMMON_OPTIONS_H

#include "common/arena.h"

#include <stdbool.h>
#include <stdint.h>

enum {
  PI_LARGEST_SAMPLE = 1000000,
  PI_MOST_KEPT = 100000,
};

enum pi_read_method {
  PI_READ_DIRECT,
  PI_READ_SYSCALL,
  PI_READ_PAPI,
};

struct pi_options {
  const char *events, *directory, *filter, *model; /* null if unset and without a default */
  uint64_t sample;                                 /* 0: every call is measured */
  bool sample_auto;
  uint64_t seed;
  uint64_t interval_ns;    /* 0: only at the end */
  uint64_t trace_above_ns; /* 0: a trace has every call */
  uint64_t keep;           /* the most snapshots that are kept */
  unsigned read_method;    /* enum pi_read_method */
  unsigned pcm_scope;      /* 1 for the process alone */
  bool trace, paused, raw, quiet;

  /* The runtime's, which follow from other things than the table. */
  const char *given_directory; /* as it was typed; null for the default */
  const char *rank;            /* null outside MPI */
  bool needs_every_call;       /* which rules out sampling */
};

extern const char pi_default_directory[];

enum pi_option_kind {
  PI_OPTION_TEXT,     /* const char *, without the blanks around it */
  PI_OPTION_PATH,     /* const char *, as it is */
  PI_OPTION_FLAG,     /* bool */
  PI_OPTION_CHOICE,   /* unsigned: the word's place in `form` */
  PI_OPTION_NUMBER,   /* uint64_t */
  PI_OPTION_KEEP,     /* the same, from 2 to PI_MOST_KEPT */
  PI_OPTION_GAP,      /* `sample` and `sample_auto` */
  PI_OPTION_SECONDS,  /* uint64_t, in nanoseconds */
  PI_OPTION_DURATION, /* the same, but given with its unit */
};

struct pi_option {
  const char *name;
  enum pi_option_kind kind;
  size_t field;     /* its offset in struct pi_options */
  const char *form; /* of the value, for the help; a choice's words, with | between them */
  const char *default_value;
  const char *help;
};

/* Ends with a null name. */
extern const struct pi_option pi_option_table[];

/* A copy of any variable's value, since a program may overwrite its environment. Null if it is
 * unset or empty, and always in a set-id program. */
const char *pi_variable(const char *name, enum pi_option_kind kind, struct pi_arena *arena);

/* Sets the field of each variable that is set. The others keep their values, or get the default if
 * they have none. `problem`, which may be null, gets one line for each bad value. */
void pi_options_parse(struct pi_options *options, struct pi_arena *arena,
                      void (*problem)(const char *line));

#endif
