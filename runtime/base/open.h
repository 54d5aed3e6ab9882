/* Opening files in a process whose descriptors are the program's. */
#ifndef PAPIINSTR_RUNTIME_BASE_OPEN_H
#define PAPIINSTR_RUNTIME_BASE_OPEN_H

#include <stddef.h>
#include <sys/types.h>

/* As open, closed on exec. A program that has used up its descriptors still gets its results, if
 * the hard limit allows. */
int pi_open_file(const char *path, int flags);
int pi_open_file_at(int directory, const char *path, int flags);

/* As mkdirat. Its owner can use it whatever the umask, and it is never writable by all. */
int pi_make_directory(int directory, const char *path);
/* Adds to the permissions of a directory, and follows no link. Failure shows when they are needed.
 */
void pi_permit(int directory, const char *path, mode_t permissions);

/* Returns the length, 0 on failure, and adds a terminator. */
size_t pi_read_small_file(const char *path, char *text, size_t size);

#endif
