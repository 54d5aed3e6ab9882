/* The processes whose results say that they still run and take requests. */
#ifndef PAPIINSTR_CLI_RESULT_RUNNING_H
#define PAPIINSTR_CLI_RESULT_RUNNING_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#define RUNNING_PATH_HELP                                                                          \
  "PATH is a process's results, or a directory of results. The default is the newest job that "    \
  "runs under $PAPIINSTR_DIR or ./papiinstr-out."

enum presence {
  PROCESS_SEEMS_GONE, /* killed, unless it has process ids of its own, as in a container */
  PROCESS_ELSEWHERE,  /* on another host */
  PROCESS_HERE,
};

struct running {
  char *directory, *job, *command;
  int64_t pid, start_ns;
  int64_t interval_ns; /* MISSING without PAPIINSTR_INTERVAL */
  int64_t written_ns;  /* when its results last were, since 1970 */
  bool is_at_snapshot; /* and they are those of a kept one */
  bool is_paused;
  enum presence presence;
};

struct search {
  const char *path; /* null for the default */
  char *job;        /* that the default has settled on */
  GHashTable *ended;
};

/* An array of struct running, which may be empty. */
GPtrArray *running_find(struct search *search);
/* The same the first time: it gives a process that has just started a moment to appear, and ends
 * the command if none does. */
GPtrArray *running_await(struct search *search);
bool running_has_ended(const struct running *process);
/* `killed` is null, or one that turned out not to run. */
G_NORETURN void die_of_nothing_running(const struct search *search, const struct running *killed);
void search_clear(struct search *search);

#endif
