#include "runtime/compat/pcm/config.h"

#include "common/events/names.h"
#include "runtime/base/message.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BLANKS " \t\v\f"

struct reader {
  const char *path;
  unsigned line, entries;
  pi_pcm_entry *entry;
  void *context;
};

static bool take_hex(const char **text, unsigned long *value) {
  const char *start = *text + strspn(*text, BLANKS ",;");
  char *end;
  *value = strtoul(start, &end, 16);
  *text = end;
  return end != start && *start != '-' && strchr(BLANKS ",;", *end);
}

/* As the CPU's event-select register has them. AMD's event numbers have twelve bits. */
static bool raw_event_name(unsigned long event, unsigned long umask, char *name, size_t size) {
#ifdef __x86_64__
  snprintf(name, size, "r%04lx", (event & 0xff) | umask << 8 | event >> 8 << 32);
  return event <= 0xfff && umask <= 0xff;
#else
  snprintf(name, size, "r%04lx", event);
  return event <= 0xffff && umask == 0;
#endif
}

/* Returns what follows the triple, or null if `text` does not start with one. */
static const char *take_triple(struct reader *reader, const char *text) {
  text += strspn(text, BLANKS);
  int length = (int)strcspn(text, BLANKS ",;");
  const char *rest = text + length;
  unsigned long event, umask;
  if (!take_hex(&rest, &event) || !take_hex(&rest, &umask))
    return NULL;
  char label[PI_EVENT_NAME_SIZE], name[32];
  snprintf(label, sizeof label, "%.*s", length, text);
  reader->entries++;
  if (raw_event_name(event, umask, name, sizeof name))
    reader->entry(label, name, reader->context);
  else
    pi_warn("%s:%u: %s is not counted: this kind of CPU has no event %#lx with umask %#lx",
            reader->path, reader->line, label, event, umask);
  return rest;
}

static bool has_number(const char *text) {
  char name[PI_EVENT_NAME_SIZE];
  while (pi_next_event_name(&text, name))
    if (name[0] >= '0' && name[0] <= '9')
      return true;
  return false;
}

static void read_line(struct reader *reader, char *line) {
  line[strcspn(line, "#")] = '\0';
  const char *rest = line;
  for (const char *next; (next = take_triple(reader, rest));)
    rest = next;
  if (rest != line)
    return; /* other words after a triple describe it */
  if (has_number(line)) {
    pi_warn("%s:%u: ignored: expected `label event umask` in hexadecimal, or PAPI event names",
            reader->path, reader->line);
    return;
  }
  for (char name[PI_EVENT_NAME_SIZE]; pi_next_event_name(&rest, name); reader->entries++)
    reader->entry(NULL, name, reader->context);
}

static void read_lines(struct reader *reader, char *text) {
  if (strncmp(text, "\xef\xbb\xbf", 3) == 0)
    text += 3;
  while (text) {
    bool crlf = strncmp(text + strcspn(text, "\r\n"), "\r\n", 2) == 0;
    reader->line++;
    read_line(reader, strsep(&text, "\r\n"));
    text += crlf;
  }
}

bool pi_pcm_read_config(const char *path, pi_pcm_entry *entry, void *context) {
  struct reader reader = {.path = path, .entry = entry, .context = context};
  char *text = NULL;
  size_t capacity = 0;
  FILE *file = fopen(path, "re");
  ssize_t size = file ? getdelim(&text, &capacity, '\0', file) : -1;
  const char *problem = "it names no event";
  if (!file || ferror(file))
    problem = pi_error_text(errno);
  else if (size > 0 && text[size - 1] == '\0')
    problem = "it is UTF-16 or binary; save it as UTF-8";
  else if (size > 0)
    read_lines(&reader, text);
  if (!reader.entries)
    pi_warn("the PCM configuration %s is not used: %s", path, problem);
  if (file)
    fclose(file);
  free(text);
  return reader.entries > 0;
}
