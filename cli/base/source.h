/* A profiled program's source text. */
#ifndef PAPIINSTR_CLI_BASE_SOURCE_H
#define PAPIINSTR_CLI_BASE_SOURCE_H

/* The file's lines, split where GCC splits them: at LF, CRLF or CR. Null if it cannot be read.
 * Only a regular file is opened, as a result may name anything. Free with g_strfreev. */
char **source_lines(const char *path);

#endif
