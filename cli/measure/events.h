/* papiinstr events */
#ifndef PAPIINSTR_CLI_MEASURE_EVENTS_H
#define PAPIINSTR_CLI_MEASURE_EVENTS_H

int command_events(int argc, char **argv);

#endif
