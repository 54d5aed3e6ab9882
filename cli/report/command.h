/* papiinstr report */
#ifndef PAPIINSTR_CLI_REPORT_COMMAND_H
#define PAPIINSTR_CLI_REPORT_COMMAND_H

int command_report(int argc, char **argv);

#endif
