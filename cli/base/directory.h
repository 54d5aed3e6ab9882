#ifndef PAPIINSTR_CLI_BASE_DIRECTORY_H
#define PAPIINSTR_CLI_BASE_DIRECTORY_H

/* With all that is in it. No link is followed, and failure is silent. */
void directory_remove(const char *path);

#endif
