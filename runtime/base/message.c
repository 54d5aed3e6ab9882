#include "runtime/base/message.h"

#include "runtime/base/check.h"
#include "runtime/base/lock.h"
#include "runtime/base/own_stack.h"
#include "runtime/base/table.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
  LINE_SIZE = 2048,
  MOST_NOTES_OF_A_KIND = 100,
};

static struct stat first_stderr;
static struct pi_arena arena;
static struct pi_note *notes;
static struct pi_table kinds = PI_EMPTY_TABLE;

/* The notes that were made from one format, its owner. Each kind has a limit of its own, so that no
 * flood of one hides another. */
struct kind {
  struct pi_entry entry;
  unsigned count;
  const struct pi_note *notes[MOST_NOTES_OF_A_KIND + 1];
};

void pi_messages_start(void) {
  static bool started;
  if (pi_first_time(&started))
    fstat(STDERR_FILENO, &first_stderr);
}

const char *pi_error_text(int error_number) {
  const char *text = strerrordesc_np(error_number);
  return text ? text : "Unknown error";
}

/* A program that closes stderr may get descriptor 2 again for a file or socket of its own. */
static bool stderr_is_the_first(void) {
  struct stat now;
  return fstat(STDERR_FILENO, &now) == 0 && now.st_dev == first_stderr.st_dev &&
         now.st_ino == first_stderr.st_ino;
}

static void print_line(const char *text) {
  char line[LINE_SIZE + sizeof "papiinstr: \n"];
  char *end = stpcpy(line, "papiinstr: ");
  for (; *text; text++)
    *end++ = (char)((unsigned char)*text < ' ' ? '?' : *text);
  *end++ = '\n';
  if (stderr_is_the_first() && write(STDERR_FILENO, line, (size_t)(end - line)) < 0)
    return; /* there is nowhere else to say it */
}

/* False if it was there already, or is past the limit. It may add to `text` that it is the last. */
static bool add_note(const char *format, char *text) {
  static const char last[] = " (further notes of this kind are left out)";
  static struct pi_note *newest;
  struct kind *kind = pi_table_get(&kinds, &arena, format, 0, sizeof *kind);
  if (!kind)
    return true;
  if (kind->count > MOST_NOTES_OF_A_KIND)
    return false;
  for (unsigned i = 0; i < kind->count; i++)
    if (strcmp(kind->notes[i]->text, text) == 0)
      return false;
  if (kind->count == MOST_NOTES_OF_A_KIND)
    memcpy(text + strnlen(text, LINE_SIZE - sizeof last), last, sizeof last);
  struct pi_note *note = pi_arena_alloc(&arena, sizeof *note + strlen(text) + 1);
  if (note) {
    memcpy(note->text, text, strlen(text) + 1);
    kind->notes[kind->count++] = note;
    *(newest ? &newest->next : &notes) = note;
    newest = note;
  }
  return true;
}

struct message {
  bool print, keep;
  const char *format;
  va_list arguments;
};

static void deliver(void *argument) {
  struct message *message = argument;
  char text[LINE_SIZE];
  vsnprintf(text, sizeof text, message->format, message->arguments);
  if ((!message->keep || add_note(message->format, text)) && message->print)
    print_line(text);
}

static void report(struct message *message) {
  struct pi_guard guard;
  pi_lock(&guard);
  pi_on_own_stack(deliver, message);
  pi_unlock(&guard);
}

#define REPORT(prints, keeps, text)                                                                \
  struct message message = {.print = (prints), .keep = (keeps), .format = (text)};                 \
  va_start(message.arguments, text);                                                               \
  report(&message);                                                                                \
  va_end(message.arguments)

void pi_say(const char *format, ...) {
  REPORT(true, false, format);
}

void pi_warn(const char *format, ...) {
  REPORT(true, true, format);
}

void pi_note(const char *format, ...) {
  REPORT(false, true, format);
}

void pi_warn_out_of_memory(void) {
  static bool said;
  if (pi_first_time(&said))
    pi_warn("out of memory: some calls are counted but not measured, and some detail is lost");
}

const struct pi_note *pi_notes(void) {
  PI_CHECK(pi_holds_lock());
  return notes;
}

void pi_warn_line(const char *line) {
  pi_warn("%s", line);
}
