/* What the runtime tells the user. All of it may be called from a signal handler. */
#ifndef PAPIINSTR_RUNTIME_BASE_MESSAGE_H
#define PAPIINSTR_RUNTIME_BASE_MESSAGE_H

#include <stdbool.h>

struct pi_note {
  struct pi_note *next;
  char text[];
};

void pi_messages_start(void);

/* One line on stderr. */
__attribute__((format(printf, 1, 2))) void pi_say(const char *format, ...);
/* One line on stderr and a note in run.csv, unless the same has been said before. */
__attribute__((format(printf, 1, 2))) void pi_warn(const char *format, ...);
/* For code in common/ that reports through a callback. */
void pi_warn_line(const char *line);
/* A note in run.csv only, likewise once. */
__attribute__((format(printf, 1, 2))) void pi_note(const char *format, ...);
void pi_warn_out_of_memory(void);

/* True only the first time, for messages on paths that run too often to format them each time. */
static inline bool pi_first_time(bool *flag) {
  return !__atomic_load_n(flag, __ATOMIC_RELAXED) &&
         !__atomic_exchange_n(flag, true, __ATOMIC_RELAXED);
}

/* In the order in which they were made. The caller holds the lock. */
const struct pi_note *pi_notes(void);

/* strerror in English, without the locale's catalogues, which would need malloc. */
const char *pi_error_text(int error_number);

#endif
