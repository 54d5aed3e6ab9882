/* usage: decide [-f FILE | -m RULE]... [NAME|SYMBOL|SIGNATURE|FILE|FLAGS|DECLARATION]...
 * Prints the verdict on each subject: yes or no, the profile bits, the measure, and the rule or
 * reason. FLAGS holds d for a function that is only declared, s in a system header, i inline and l
 * a lambda. */
#include "common/filter/filter.h"
#include "common/profile.h"

#include <locale.h>
#include <stdio.h>
#include <string.h>

static const char *field(char **rest, const char *absent) {
  const char *text = strsep(rest, "|");
  return text && *text ? text : absent;
}

static void decide(const struct pi_filter *filter, char *text) {
  struct pi_filter_subject subject = {.name = field(&text, "")};
  subject.symbol = field(&text, subject.name);
  subject.signature = field(&text, "");
  subject.file = field(&text, "/project/main.c");
  const char *flags = field(&text, "");
  subject.declared_only = strchr(flags, 'd') != NULL;
  subject.in_system_header = strchr(flags, 's') != NULL;
  subject.is_inline = strchr(flags, 'i') != NULL;
  subject.is_lambda = strchr(flags, 'l') != NULL;
  subject.declaration = field(&text, "");
  struct pi_filter_verdict verdict = pi_filter_decide(filter, &subject);
  printf("%s %u %s %s:%u: %s\n", verdict.selected ? "yes" : "no",
         (unsigned)verdict.profile & ~PI_MEASURE,
         verdict.profile & PI_MEASURE_AUTO ? "auto" : "every",
         verdict.origin ? verdict.origin : "-", verdict.line,
         verdict.rule ? verdict.rule : verdict.reason);
}

int main(int argc, char **argv) {
  setlocale(LC_ALL, "");
  struct pi_arena arena = {0};
  struct pi_filter *filter = pi_filter_new(&arena, PI_PROFILE_FUNCTION);
  for (int i = 1; i < argc; i++) {
    struct pi_filter_error error;
    bool is_file = strcmp(argv[i], "-f") == 0;
    if (!is_file && strcmp(argv[i], "-m") != 0) {
      decide(filter, argv[i]);
    } else if (!(is_file ? pi_filter_add_file : pi_filter_add_rule)(filter, argv[++i], &error)) {
      fprintf(stderr, "%u: %s\n", error.line, error.cause);
      return 1;
    }
  }
  if (pi_filter_remark(filter))
    fprintf(stderr, "%s\n", pi_filter_remark(filter));
  return 0;
}
