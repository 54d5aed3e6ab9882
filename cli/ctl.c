/* papiinstr ctl */
#include "cli/ctl.h"

#include "cli/base/message.h"
#include "cli/result/running.h"
#include "common/request.h"

#include <argp.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define NAP_US 5000
#define REFUSAL_US 2000000 /* of silence after the name has gone */
#define PATIENCE_S 30
#define PATIENCE_IF_GONE_S 1
#define PATIENCE_ONCE_TAKEN_S 600
#define ABANDONED_S 5 /* an empty request of this age was left by a ctl that was killed */
#define MOST_AT_ONCE 256

static const struct verb {
  const char *name, *line, *done;
} verbs[] = {
    {"pause", PI_REQUEST_PAUSE, "paused"},
    {"resume", PI_REQUEST_RESUME, "resumed"},
    {"snapshot", PI_REQUEST_SNAPSHOT, "kept a snapshot of"},
};

struct order {
  const struct verb *verb;
  const char *label;
  struct search search;
  char *line;
  GHashTable *asked; /* directories */
  unsigned done, failed;
};

struct errand {
  const struct running *process;
  char *path;         /* null once it is over */
  int fd;             /* -1 until the request is made */
  int64_t removed_us; /* when the process was seen to have taken the name away, or 0 */
};

static error_t parse_option(int key, char *argument, struct argp_state *state) {
  struct order *order = state->input;
  if (key == 'l' && strlen(argument) > PI_LONGEST_LABEL) {
    argp_error(state, "a label has at most %d bytes", PI_LONGEST_LABEL);
  } else if (key == 'l') {
    order->label = argument;
  } else if (key == ARGP_KEY_ARG && state->arg_num == 0) {
    for (size_t i = 0; i < G_N_ELEMENTS(verbs); i++)
      order->verb = strcmp(verbs[i].name, argument) == 0 ? &verbs[i] : order->verb;
    if (!order->verb)
      argp_error(state, "'%s' is not pause, resume or snapshot", argument);
  } else if (key == ARGP_KEY_ARG && state->arg_num == 1) {
    order->search.path = argument;
  } else if (key == ARGP_KEY_NO_ARGS) {
    argp_error(state, "say pause, resume or snapshot");
  } else if (key == ARGP_KEY_SUCCESS && order->label &&
             strcmp(order->verb->name, "snapshot") != 0) {
    argp_error(state, "only a snapshot takes a label");
  } else {
    return ARGP_ERR_UNKNOWN;
  }
  return 0;
}

static const struct argp parser = {
    .options =
        (const struct argp_option[]){
            {"label", 'l', "TEXT", 0, "The snapshot's label, for --from and --to", 0}, {0}},
    .parser = parse_option,
    .args_doc = "pause|resume|snapshot [PATH]",
    .doc = "Steer running processes that were started with PAPIINSTR_INTERVAL or PAPIINSTR_PAUSED. "
           "It returns once all have done it.\v" RUNNING_PATH_HELP
           " Only a process's owner and root can steer it."};

/* Returns 0, EEXIST while another request waits, or another error number. Root's request is given
 * to the directory's owner, or the process could not open it. */
static int send_request(struct errand *errand, const char *line) {
  struct stat directory, other;
  if (stat(errand->process->directory, &directory) != 0)
    return errno;
  errand->fd = open(errand->path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
  int error_number = errand->fd < 0 ? errno : 0;
  if (error_number == EEXIST && lstat(errand->path, &other) == 0 && !other.st_size &&
      time(NULL) - other.st_mtime > ABANDONED_S)
    unlink(errand->path);
  if (error_number)
    return error_number;
  errno = ENOSPC; /* what a short write means */
  if ((geteuid() == 0 && fchown(errand->fd, directory.st_uid, (gid_t)-1) != 0) ||
      write(errand->fd, line, strlen(line)) != (ssize_t)strlen(line))
    return errno;
  fdatasync(errand->fd); /* for a process on another host */
  return 0;
}

/* `problem` is null if there was none to tell of. */
static void finish(struct order *order, struct errand *errand, const char *problem) {
  struct stat sent, named;
  if (errand->fd >= 0 && fstat(errand->fd, &sent) == 0 && lstat(errand->path, &named) == 0 &&
      sent.st_ino == named.st_ino)
    unlink(errand->path);
  if (errand->fd >= 0)
    close(errand->fd);
  g_clear_pointer(&errand->path, g_free);
  order->failed += problem != NULL;
  if (problem)
    say("cannot steer process %" G_GINT64_FORMAT " in %s: %s", errand->process->pid,
        errand->process->directory, problem);
}

static void follow_up(struct order *order, struct errand *errand, double waited_s) {
  const char *refusal = "only its owner and root can";
  bool seems_gone = errand->process->presence == PROCESS_SEEMS_GONE;
  int error_number = errand->fd < 0 ? send_request(errand, order->line) : 0;
  if (error_number && error_number != EEXIST) {
    finish(order, errand,
           seems_gone               ? NULL
           : error_number == EACCES ? refusal
                                    : strerror(error_number));
    return;
  }
  bool has_ended = !seems_gone && running_has_ended(errand->process); /* before its last word */
  char answer[sizeof PI_REQUEST_TAKEN PI_REQUEST_FAILED] = "";
  if (errand->fd >= 0 &&
      pread(errand->fd, answer, sizeof answer - 1, (off_t)strlen(order->line)) < 0)
    *answer = '\0';
  struct stat status;
  if (!errand->removed_us && errand->fd >= 0 && fstat(errand->fd, &status) == 0 && !status.st_nlink)
    errand->removed_us = g_get_monotonic_time();
  if (strcmp(answer, PI_REQUEST_TAKEN PI_REQUEST_DONE) == 0) {
    order->done++;
    finish(order, errand, NULL);
  } else if (strcmp(answer, PI_REQUEST_TAKEN PI_REQUEST_FAILED) == 0) {
    finish(order, errand, "it could not write its results, and says why on its standard error");
  } else if (!*answer && errand->removed_us &&
             g_get_monotonic_time() - errand->removed_us > REFUSAL_US) {
    finish(order, errand, refusal);
  } else if (has_ended || (seems_gone && !*answer && waited_s > PATIENCE_IF_GONE_S)) {
    finish(order, errand, NULL);
  } else if (waited_s > (*answer ? PATIENCE_ONCE_TAKEN_S : PATIENCE_S)) {
    finish(order, errand, "it does not answer; is it stopped?");
  }
}

/* Takes the next few processes that have not been asked. False if there was none. */
static bool steer_some(struct order *order, const GPtrArray *processes) {
  struct errand errands[MOST_AT_ONCE];
  size_t count = 0;
  for (unsigned i = 0; i < processes->len && count < MOST_AT_ONCE; i++) {
    const struct running *process = processes->pdata[i];
    if (g_hash_table_add(order->asked, g_strdup(process->directory)))
      errands[count++] = (struct errand){
          process, g_build_filename(process->directory, PI_REQUEST_FILE, NULL), .fd = -1};
  }
  g_autoptr(GTimer) timer = g_timer_new();
  for (bool any_waits = count > 0; any_waits; g_usleep(NAP_US)) {
    any_waits = false;
    for (struct errand *errand = errands; errand < errands + count; errand++) {
      if (errand->path)
        follow_up(order, errand, g_timer_elapsed(timer, NULL));
      any_waits |= errand->path != NULL;
    }
  }
  return count > 0;
}

/* A child that was forked just before its parent obeyed has the old state, and appears only now. */
static void steer_late_children(struct order *order) {
  g_usleep(3 * PI_REQUEST_PERIOD_NS / 2000);
  g_autoptr(GPtrArray) processes = running_find(&order->search);
  while (steer_some(order, processes))
    continue;
}

int command_ctl(int argc, char **argv) {
  g_autoptr(GHashTable) asked = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  struct order order = {.asked = asked};
  argp_parse(&parser, argc, argv, 0, NULL, &order);
  g_autofree char *line =
      g_strdup_printf("%s%s\n", order.verb->line, order.label ? order.label : "");
  order.line = line;
  g_autoptr(GPtrArray) processes = running_await(&order.search);
  while (steer_some(&order, processes))
    continue;
  if (!order.done && !order.failed)
    die_of_nothing_running(&order.search, processes->pdata[0]);
  if (order.done && strcmp(order.verb->name, "snapshot") != 0)
    steer_late_children(&order);
  if (order.done)
    printf("%s %u %s\n", order.verb->done, order.done, order.done == 1 ? "process" : "processes");
  search_clear(&order.search);
  return order.failed ? 1 : 0;
}
