/* For the functions that sorts are given. Macros, since the keys are of every numeric type. */
#ifndef PAPIINSTR_CLI_BASE_ORDER_H
#define PAPIINSTR_CLI_BASE_ORDER_H

#define ASCENDING(a, b) (((a) > (b)) - ((a) < (b)))
#define DESCENDING(a, b) ASCENDING(b, a)

#endif
