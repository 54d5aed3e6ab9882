#include "cli/html/shell.h"

#define EMBED(symbol, file)                                                                        \
  __asm__(".pushsection .rodata\n" #symbol ":\n.incbin \"" file "\"\n.byte 0\n.popsection");       \
  extern __attribute__((visibility("hidden"))) const char symbol[] /* NOLINT(*-parentheses) */

EMBED(page_style, "page.css");
EMBED(page_script, "page.js");

void append_opening(GString *page) {
  g_string_append_printf(
      page,
      "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
      "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
      "script-src 'unsafe-inline'; style-src 'unsafe-inline'\">\n"
      "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
      "<title>papiinstr</title>\n<style>\n%s</style>\n</head>\n<body>\n"
      "<noscript>This page needs JavaScript.</noscript>\n",
      page_style);
}

void append_closing(GString *page) {
  g_string_append_printf(page, "<script>\n'use strict';\n%s</script>\n</body>\n</html>\n",
                         page_script);
}
