/* papiinstr export */
#ifndef PAPIINSTR_CLI_EXPORT_COMMAND_H
#define PAPIINSTR_CLI_EXPORT_COMMAND_H

int command_export(int argc, char **argv);

#endif
