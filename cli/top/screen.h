/* top on a terminal. */
#ifndef PAPIINSTR_CLI_TOP_SCREEN_H
#define PAPIINSTR_CLI_TOP_SCREEN_H

#include "cli/top/rates.h"

/* Until the user quits, or after `count` intervals unless that is 0. False, at once, if the
 * terminal cannot be drawn on. */
bool screen_run(struct watch *watch, struct rates_view *view, unsigned count);

#endif
