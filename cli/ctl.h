#ifndef PAPIINSTR_CLI_CTL_H
#define PAPIINSTR_CLI_CTL_H

/* Steers running processes; see common/request.h. */
int command_ctl(int argc, char **argv);

#endif
