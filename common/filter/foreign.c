#include "common/filter/foreign.h"

#include "common/filter/text.h"

#include <fnmatch.h>

#define HEX "[0-9a-fA-F]"

/* The first that fits is named. A backslash in the rule keeps the next character from counting. */
static const struct format {
  const char *what;
  const char *signs[10]; /* globs */
} formats[] = {
    {"GCC's exclude list; write !NAME or !file:PATH for each entry",
     {"*finstrument-functions-exclude*", "-fprofile-exclude-files*"}},
    {"a list for XRay", {"\\[always]", "\\[never]"}},
    {"a list for clang's -fprofile-list, XRay or a sanitizer",
     {"\\[clang]", "\\[llvm]", "\\[csllvm]", "fun:[!:]*", "src:[!:]*", "function:[!:]*",
      "source:[!:]*", "default:[!:]*", "mainfile:[!:]*"}},
    {"a list for a sanitizer",
     {"\\[address]", "\\[thread]", "\\[memory]", "\\[undefined]", "\\[cfi*]", "race:[!:]*",
      "leak:[!:]*"}},
    {"a linker's version script", {"global:", "local:", "global: *", "local: *"}},
    {"an Intel -tcollect-filter or Trace Collector filter",
     {"*[!\\\\] O[Nn]", "*[!\\\\] O[Ff][Ff]", "*[!\\\\] on", "*[!\\\\] off", "STATE *", "SYMBOL *",
      "ACTIVITY *"}},
    {"a VampirTrace filter", {"* -- *"}},
    {"a CrayPat directive", {"trace=*", "trace-*=*", "-[tTgu] *"}},
    {"an option of uftrace or of another tool", {"-[-a-zA-Z]*"}},
    {"a uftrace filter with a trigger or a module", {"*[!\\\\]@[a-z]*"}},
    {"Extrae's list of functions, or the output of nm",
     {"0x" HEX "*", "[0-9]" HEX HEX HEX HEX HEX "*"}},
    {"Extrae's configuration, or other XML", {"<[?!a-zA-Z]*"}},
    {"JSON or a Valgrind suppression", {"{", "{ *", "{\"*", "\\[\"*"}},
    {"a selective file of Parallel Performance Wizard", {"[EI][XN]CLUDE_START"}},
    {"a Score-P rule, which cannot be mixed with ours; a Score-P file starts with "
     "SCOREP_REGION_NAMES_BEGIN or SCOREP_FILE_NAMES_BEGIN",
     {"SCOREP_*_NAMES_*", "[EI][XN]CLUDE", "[EI][XN]CLUDE *"}},
    {"a regular expression, as uftrace and gcovr take; a rule is a glob, with * for any text",
     {"^*", "*[!\\\\]$", ".[*+]*", "*[!\\\\].[*+]*", "*[!\\\\]|[a-zA-Z_]*"}},
    {"a file, as in GCC's exclude list; write file:PATH or !file:PATH",
     {"/*", "*[!\\\\].[chCfF]", "*[!\\\\].[ch]pp", "*[!\\\\].c[cx]", "*[!\\\\].cxx",
      "*[!\\\\].[fF][09][0358]"}},
};

static const struct format *format_of(const char *rule) {
  for (const struct format *format = formats; format < formats + sizeof formats / sizeof *formats;
       format++)
    for (const char *const *sign = format->signs; *sign; sign++)
      if (fnmatch(*sign, rule, 0) == 0)
        return format;
  return NULL;
}

bool pi_refuse_foreign_rule(const char *rule, struct pi_filter_error *error) {
  locale_t previous = uselocale(pi_filter_locale());
  const struct format *format = format_of(rule);
  uselocale(previous);
  return !format || pi_filter_fail(error, "'%.60s' looks like %s", rule, format->what);
}
