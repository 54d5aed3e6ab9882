/* papiinstr html */
#ifndef PAPIINSTR_CLI_HTML_COMMAND_H
#define PAPIINSTR_CLI_HTML_COMMAND_H

int command_html(int argc, char **argv);

#endif
