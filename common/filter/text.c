#include "common/filter/text.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
  FIRST_BUFFER = 4096,
  LARGEST_FILE_MIB = 256
};

bool pi_filter_is_word(const char *text, size_t length, const char *word) {
  return length == strlen(word) && strncasecmp_l(text, word, length, pi_filter_locale()) == 0;
}

static char *unreadable(struct pi_filter_error *error) {
  pi_filter_fail(error, "cannot read the filter: %s", strerror_l(errno, pi_filter_locale()));
  return NULL;
}

/* The size is not asked for first, because the file may be a pipe. */
static char *read_all(struct pi_arena *arena, int descriptor, struct pi_filter_error *error) {
  size_t size = 0, capacity = FIRST_BUFFER;
  char *text = pi_arena_alloc(arena, capacity);
  for (;;) {
    ssize_t got = TEMP_FAILURE_RETRY(read(descriptor, text + size, capacity - size));
    if (got <= 0)
      return got ? unreadable(error) : text;
    if (memchr(text + size, 0, (size_t)got)) {
      error->line = 1;
      pi_filter_fail(error, "the filter is UTF-16 or binary; save it as UTF-8");
      return NULL;
    }
    size += (size_t)got;
    if (size >= (size_t)LARGEST_FILE_MIB << 20) {
      pi_filter_fail(error, "a filter must be smaller than %d MiB", LARGEST_FILE_MIB);
      return NULL;
    }
    if (size == capacity) {
      capacity *= 2;
      text = memcpy(pi_arena_alloc(arena, capacity), text, size);
    }
  }
}

char *pi_filter_read(struct pi_arena *arena, const char *path, struct pi_filter_error *error) {
  int descriptor = open(path, O_RDONLY | O_CLOEXEC);
  if (descriptor < 0)
    return unreadable(error);
  char *text = read_all(arena, descriptor, error);
  close(descriptor);
  return text;
}

/* Consumes one character of *text and returns what it stands for. */
static char next_character(const char **text) {
  static const struct {
    const char *spelling;
    char meaning;
  } aliases[] = {{"\r\n", '\n'}, {"\r", '\n'},      {"\t", ' '},
                 {"\f", ' '},    {"\xC2\xA0", ' '}, {"\xEF\xBB\xBF", ' '}};
  for (size_t i = 0; i < sizeof aliases / sizeof *aliases; i++) {
    const char *spelling = aliases[i].spelling;
    if (**text == *spelling && strncmp(*text, spelling, strlen(spelling)) == 0) {
      *text += strlen(spelling);
      return aliases[i].meaning;
    }
  }
  return *(*text)++;
}

bool pi_filter_normalize(char *text, struct pi_filter_error *error) {
  unsigned line = 1;
  for (const char *from = text; *from; text++) {
    *text = next_character(&from);
    if (*text == '\n') {
      line++;
    } else if ((unsigned char)*text < ' ') {
      error->line = line;
      return pi_filter_fail(error, "control character 0x%02X; a filter is plain text", *text);
    }
  }
  *text = '\0';
  return true;
}

char *pi_filter_trim(char *text) {
  text += strspn(text, " ");
  size_t length = strlen(text);
  while (length > 0 && text[length - 1] == ' ')
    length--;
  text[length] = '\0';
  return text;
}

const char *pi_filter_path_pattern(struct pi_arena *arena, const char *glob) {
  static const char special[] = "*?[\\";
  while (strncmp(glob, "./", 2) == 0 || strncmp(glob, "../", 3) == 0)
    glob = strchr(glob, '/') + 1;
  if (*glob != '/')
    return glob;
  const char *rest = glob + strcspn(glob, special);
  while (*rest && *rest != '/')
    rest--;
  char real[PATH_MAX], *literal = pi_arena_string(arena, glob);
  literal[rest - glob] = '\0';
  if (!realpath(literal, real) || strpbrk(real, special))
    return glob;
  char *pattern = pi_arena_alloc(arena, strlen(real) + strlen(rest) + 1);
  stpcpy(stpcpy(pattern, real), rest);
  return pattern;
}
