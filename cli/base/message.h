/* What the command says on standard error. */
#ifndef PAPIINSTR_CLI_BASE_MESSAGE_H
#define PAPIINSTR_CLI_BASE_MESSAGE_H

#include <stdint.h>

#define EXIT_USAGE 2

/* Each writes one line, in which control characters from users' files are made harmless. */
__attribute__((format(printf, 1, 2))) void say(const char *format, ...);
/* Exits with status 1. */
__attribute__((format(printf, 1, 2), noreturn)) void die(const char *format, ...);
/* Exits with EXIT_USAGE. */
__attribute__((format(printf, 1, 2), noreturn)) void die_of_usage(const char *format, ...);
/* For an arena's `exhausted`. */
void die_of_no_memory(void);

/* `hook`, which may be null, is called before each of those. */
void message_prepare_with(void (*hook)(void));

/* Shows "ACTIVITY 42%" on a terminal, once the command has run long enough to be noticed. It reads
 * the clock, so call it for each file or block and not for each row. */
void progress_show(const char *activity, uint64_t done, uint64_t total);
void progress_clear(void);
void progress_disable(void);

#endif
