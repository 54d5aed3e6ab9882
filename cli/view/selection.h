/* Which results and functions a command is asked about. */
#ifndef PAPIINSTR_CLI_VIEW_SELECTION_H
#define PAPIINSTR_CLI_VIEW_SELECTION_H

#include "cli/result/result.h"
#include "common/filter/filter.h"

#include <argp.h>

#define PATH_HELP                                                                                  \
  "A PATH is a result, or a directory of results, which are summed. The default is the last "      \
  "job under $PAPIINSTR_DIR or ./papiinstr-out."
#define FILTER_HELP                                                                                \
  "Only the functions that this filter rule selects, such as 'odp_*', '!main' or file:net/; "      \
  "repeatable"
#define NOTHING_SELECTED                                                                           \
  "no function that ran matches the filter; a rule matches whole names, so write '*TEXT*' for a "  \
  "part of one"

/* Filter rules, which mean what they mean to the plugin. All zeros selects every function. */
struct selection {
  struct pi_arena arena;
  struct pi_filter *rules; /* null if there are none */
};

/* False, with the cause in `error`, if the rule is not valid. */
bool selection_try_add(struct selection *selection, const char *rule,
                       struct pi_filter_error *error);
/* Wrong usage if the rule is not valid. */
void selection_add(struct selection *selection, const struct argp_state *state, const char *rule);
struct pi_filter_verdict selection_decide(const struct selection *selection,
                                          const struct function *function);
bool selection_picks(const struct selection *selection, const struct function *function);
void selection_clear(struct selection *selection);

#endif
