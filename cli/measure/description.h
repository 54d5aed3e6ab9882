#ifndef PAPIINSTR_CLI_MEASURE_DESCRIPTION_H
#define PAPIINSTR_CLI_MEASURE_DESCRIPTION_H

#include <papi.h>

/* What PAPI says of an event, by its canonical name. Generic events need no library. */
void describe_event(const char *name, PAPI_event_info_t *info);

#endif
